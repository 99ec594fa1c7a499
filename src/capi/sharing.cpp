// Contexts, and the objects that are shared and mapped in them.

#include "capi/sharing.hpp"

#include <list>

using namespace lightwell;
using namespace lightwell::capi;

namespace {

constexpr std::uint32_t gl_array_buffer = 0x8892;

static_assert(static_cast<int>(Route::registered) == LIGHTWELL_ROUTE_REGISTERED &&
              static_cast<int>(Route::staged) == LIGHTWELL_ROUTE_STAGED);

struct Entered {
    Entered(lightwell_context entered, const gl::Context& context)
        : handle(entered), scope(context) {}

    lightwell_context handle;
    gl::CurrentScope scope;
};

/// The innermost is first, and so is left first when the thread ends.
thread_local std::list<Entered> entered_contexts;

std::variant<Buffer, Texture> share_object(const gl::Context& context,
                                           const lightwell_share_request& request) {
    require_known_flags(request.flags, LIGHTWELL_SHARE_STRICT, "request.flags");
    const ShareOptions options{.strict = request.flags != 0};
    if (request.gl_target == gl_array_buffer) {
        return request.gl_name != 0 ? Buffer::adopt(context, request.gl_name, options)
                                    : Buffer::create(context, request.size, options);
    }
    if (std::max(request.gl_target, request.internal_format) > 0xFFFF) {
        reject("{:#x} is none of OpenGL's enumerants",
               std::max(request.gl_target, request.internal_format));
    }
    const auto kind = static_cast<TextureKind>(request.gl_target);
    if (request.gl_name != 0) {
        return Texture::adopt(context, request.gl_name, kind, options);
    }
    const PixelFormat format = request.internal_format != 0
                                   ? static_cast<PixelFormat>(request.internal_format)
                                   : PixelFormat::rgba8;
    return Texture::create(
        context,
        {kind, format, request.width, request.height, request.depth != 0 ? request.depth : 1,
         request.levels != 0 ? request.levels : 1},
        options);
}

lightwell_array texels_of(const MappedImage& image, bool has_depth) {
    switch (image.stream().kind()) {
        case DeviceKind::cpu: return from_view(image.const_pixels());
        case DeviceKind::opencl: return from_view(image.opencl_pixels());
        default: break;
    }
    const Dims shape = has_depth
                           ? Dims{image.depth(), image.height(), image.width(), image.channels()}
                           : Dims{image.height(), image.width(), image.channels()};
    return from_view(ArrayView{image.cuda_array(), image.dtype(), shape, {}, image.stream()});
}

}  // namespace

MappingObject::~MappingObject() {
    if (is_ring_slot && of_buffer.is_mapped()) {
        // Clean-up after a failure is to C what an exception is to C++, where it publishes nothing.
        try {
            const Mapping unfinished = std::move(of_buffer);
            throw std::exception();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        }
    }
}

lightwell_array capi::array_of(const MappedBuffer& buffer) {
    const bool is_opencl = buffer.stream().kind() == DeviceKind::opencl;
    return from_view(ArrayView{is_opencl ? buffer.opencl_buffer() : buffer.const_data(),
                               DType::uint8,
                               {buffer.size()},
                               {},
                               buffer.stream()});
}

lightwell_status lightwell_context_current(lightwell_context* context) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(context, "context");
        handle = add_new<ContextObject>(gl::Context::current());
    });
}

lightwell_status lightwell_context_headless(int32_t cuda_device, lightwell_context* context) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(context, "context");
        if (cuda_device < -1) {
            reject("`cuda_device` is {}; give a device's number, or -1", cuda_device);
        }
        handle = add_new<ContextObject>(
            gl::Context::headless(cuda_device == -1 ? Device::best() : Device::cuda(cuda_device)));
    });
}

lightwell_status lightwell_context_enter(lightwell_context context) {
    return guarded(
        [&] { entered_contexts.emplace_front(context, find<ContextObject>(context)->context); });
}

lightwell_status lightwell_context_leave(lightwell_context context) {
    return guarded([&] {
        if (entered_contexts.empty() || entered_contexts.front().handle != context) {
            (void)find<ContextObject>(context);
            throw Failure(LIGHTWELL_INVALID_OPERATION,
                          "that is not the context that this thread entered last");
        }
        entered_contexts.pop_front();
    });
}

lightwell_status lightwell_context_close(lightwell_context context) {
    return guarded([&] { find<ContextObject>(context)->context.close(); });
}

lightwell_status lightwell_context_query_device(lightwell_context context,
                                                lightwell_device_info* info) {
    return guarded([&] {
        const auto object = find<ContextObject>(context);
        const Output output(info, "info");
        // Where the context is not current, the query throws the reason.
        if (!object->context.is_current() || !object->device) {
            object->device = query_device(object->context);
        }
        const DeviceInfo& device = *object->device;
        const PciAddress pci = device.pci.value_or(PciAddress{});
        lightwell_device_info ours{
            .struct_size = 0,
            .known = bit_if(device.pci.has_value(), LIGHTWELL_KNOWN_PCI) |
                     bit_if(device.vendor_id.has_value(), LIGHTWELL_KNOWN_VENDOR_ID) |
                     bit_if(device.device_id.has_value(), LIGHTWELL_KNOWN_DEVICE_ID) |
                     bit_if(device.uuid.has_value(), LIGHTWELL_KNOWN_UUID),
            .pci_segment = pci.segment,
            .pci_bus = pci.bus,
            .pci_device = pci.device,
            .pci_function = pci.function,
            .vendor_id = device.vendor_id.value_or(0),
            .device_id = device.device_id.value_or(0),
            .uuid = {},
            .driver_data_size = device.driver_data.size(),
            .driver_data = device.driver_data.empty() ? nullptr : device.driver_data.data()};
        std::ranges::copy(device.uuid.value_or(DeviceUuid{}), ours.uuid);
        output.fill(ours);
    });
}

lightwell_status lightwell_shared_create(lightwell_context context,
                                         const lightwell_share_request* request,
                                         lightwell_shared* shared) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(shared, "shared");
        const auto owner = find<ContextObject>(context);
        const auto asked = read(request, "request");
        handle = add_new<SharedObject>(share_object(owner->context, asked),
                                       opencl::Bridge({.strict = asked.flags != 0}));
    });
}

lightwell_status lightwell_shared_describe(lightwell_shared shared, lightwell_gl_object* object) {
    return guarded([&] {
        const auto found = find<SharedObject>(shared);
        const Output output(object, "object");
        const auto* texture = std::get_if<Texture>(&found->shared);
        const Shared& any = texture != nullptr ? static_cast<const Shared&>(*texture)
                                               : std::get<Buffer>(found->shared);
        output.fill({0, any.gl_name(),
                     texture != nullptr ? static_cast<std::uint32_t>(texture->spec().kind)
                                        : gl_array_buffer,
                     static_cast<std::uint32_t>(any.route())});
    });
}

lightwell_status lightwell_shared_map(lightwell_shared shared, const lightwell_map_request* request,
                                      lightwell_array* array, lightwell_mapping* mapping) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(mapping, "mapping");
        const auto found = find<SharedObject>(shared);
        const auto asked = read_or_default(request, "request");
        const Output output(array, "array");
        const Stream stream = to_stream(asked.device_kind, asked.stream);
        const Access access = to_access(asked.access);
        const auto result = std::make_shared<MappingObject>();
        lightwell_array ours{};
        if (const auto* texture = std::get_if<Texture>(&found->shared)) {
            const bool has_depth = texture->spec().kind == TextureKind::texture_3d;
            result->of_image = texture->map(stream, access, {asked.level, asked.layer});
            ours = texels_of(result->of_image, has_depth);
        } else if (asked.level == 0 && asked.layer == 0) {
            result->of_buffer = std::get<Buffer>(found->shared).map(stream, access);
            ours = array_of(result->of_buffer);
        } else {
            reject("a buffer has no level {} with a layer {}", asked.level, asked.layer);
        }
        handle = add(result);
        output.fill(ours);
    });
}

lightwell_status lightwell_mapping_unmap(lightwell_mapping mapping) {
    return guarded([&] {
        const auto found = find<MappingObject>(mapping);
        const bool is_image = found->of_image.is_mapped();
        try {
            is_image ? found->of_image.unmap() : found->of_buffer.unmap();
        } catch (...) {
            // On the wrong thread it is still mapped, and the caller can try again.
            if (!found->of_image.is_mapped() && !found->of_buffer.is_mapped()) {
                remove_object(mapping);
            }
            throw;
        }
        remove_object(mapping);
    });
}
