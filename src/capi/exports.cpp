// Export, flush and import.

#include <variant>
#include <vector>

#include <lightwell/core/streams.hpp>
#include <lightwell/share/import.hpp>
#include <lightwell/share/opencl.hpp>

#include "capi/sharing.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

static_assert(static_cast<int>(FlushDirection::to_gl) == LIGHTWELL_FLUSH_TO_GL);

struct ExportObject {
    static constexpr std::string_view noun = "an export";
    Export exported;
};

struct ImportObject {
    static constexpr std::string_view noun = "an import";
    std::variant<ImportedObject, ImportedMemory, opencl::ImportedBuffer> imported;
    Stream stream{};
};

lightwell_memory describe(const Export& exported) {
    lightwell_memory memory = from_layout(exported.layout());
    memory.flags |= bit_if(exported.is_shadow(), LIGHTWELL_MEMORY_IS_SHADOW);
    memory.driver_data_size = exported.driver_data().size();
    memory.driver_data = exported.driver_data().empty() ? nullptr : exported.driver_data().data();
    return memory;
}

MemoryLayout to_layout(const lightwell_memory& memory) {
    require_known_flags(memory.flags, LIGHTWELL_MEMORY_IS_DEDICATED, "memory.flags");
    MemoryLayout layout{.kind = to_enum(memory.kind, DescriptorKind::memfd, "LIGHTWELL_FD_ kind"),
                        .allocation_size = memory.allocation_size,
                        .offset = memory.offset,
                        .size = memory.size,
                        .gl_target = memory.gl_target,
                        .level = memory.level,
                        .internal_format = memory.internal_format,
                        .first_level = memory.view_first_level,
                        .levels = memory.view_levels,
                        .first_layer = memory.view_first_layer,
                        .layers = memory.view_layers,
                        .width = memory.width,
                        .height = memory.height,
                        .depth = memory.depth,
                        .stride = memory.stride,
                        .modifier = memory.modifier,
                        .dtype = memory.channels != 0 ? to_dtype(memory.dtype) : DType::uint8,
                        .channels = memory.channels,
                        .dedicated = (memory.flags & LIGHTWELL_MEMORY_IS_DEDICATED) != 0};
    if ((memory.flags & LIGHTWELL_MEMORY_HAS_UUID) != 0) {
        std::ranges::copy(memory.device_uuid, layout.device_uuid.emplace().begin());
    }
    return layout;
}

/// Not a comparison with the struct's size, which may grow.
bool holds_descriptor(std::size_t fence_size) {
    return fence_size > offsetof(lightwell_fence, fd);
}

/// The caller's fence, which stays open.
class BorrowedFence {
public:
    explicit BorrowedFence(const lightwell_fence& theirs)
        : fence{to_enum(theirs.kind, FenceKind::opaque_semaphore, "LIGHTWELL_FENCE_ kind"),
                FileDescriptor(theirs.fd)} {}
    ~BorrowedFence() { fence.descriptor.release(); }
    BorrowedFence(const BorrowedFence&) = delete;
    BorrowedFence& operator=(const BorrowedFence&) = delete;

    Fence fence;
};

}  // namespace

lightwell_memory capi::from_layout(const MemoryLayout& layout) {
    lightwell_memory memory{
        .struct_size = 0,
        .fd = -1,
        .kind = static_cast<std::uint32_t>(layout.kind),
        .flags = bit_if(layout.dedicated, LIGHTWELL_MEMORY_IS_DEDICATED) |
                 bit_if(layout.device_uuid.has_value(), LIGHTWELL_MEMORY_HAS_UUID),
        .allocation_size = layout.allocation_size,
        .offset = layout.offset,
        .size = layout.size,
        .gl_target = layout.gl_target,
        .level = layout.level,
        .internal_format = layout.internal_format,
        .view_first_level = layout.first_level,
        .view_levels = layout.levels,
        .view_first_layer = layout.first_layer,
        .view_layers = layout.layers,
        .width = layout.width,
        .height = layout.height,
        .depth = layout.depth,
        .stride = layout.stride,
        .modifier = layout.modifier,
        .dtype = layout.channels > 0 ? from_dtype(layout.dtype) : 0,
        .channels = layout.channels,
        .device_uuid = {},
        .driver_data_size = 0,
        .driver_data = nullptr};
    std::ranges::copy(layout.device_uuid.value_or(DeviceUuid{}), memory.device_uuid);
    return memory;
}

lightwell_status lightwell_export_create(lightwell_context context,
                                         const lightwell_export_request* request,
                                         lightwell_memory* memory, lightwell_export* exported) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(exported, "exported");
        const auto owner = find<ContextObject>(context);
        const auto asked = read(request, "request");
        const Output output(memory, "memory");
        require_known_flags(asked.flags, LIGHTWELL_EXPORT_ALLOW_SHADOW, "request.flags");
        ExportOptions options{asked.level, to_access(asked.access), asked.flags != 0};
        if (asked.kind != 0) {
            options.kind = to_enum(asked.kind, DescriptorKind::memfd, "LIGHTWELL_FD_ kind");
        }
        const Export result = Export::of(owner->context, asked.gl_target, asked.gl_name, options);
        lightwell_memory ours = describe(result);
        FileDescriptor descriptor = result.descriptor();
        handle = add_new<ExportObject>(result);
        ours.fd = descriptor.release();
        output.fill(ours);
    });
}

lightwell_status lightwell_export_flush(const lightwell_export* exports, uint32_t count,
                                        uint32_t direction, lightwell_fence* fence) {
    return guarded([&] {
        std::vector<Export> all;
        for (std::uint32_t index = 0; index < count; ++index) {
            // NOLINTNEXTLINE(performance-inefficient-vector-operation): the count is not trusted.
            all.push_back(find<ExportObject>((&required(exports, "exports"))[index])->exported);
        }
        std::optional<Output<lightwell_fence>> output;
        if (fence != nullptr) {
            output.emplace(fence, "fence");
        }
        // A struct with no room for the descriptor gets no fence.
        const bool has_room = output && holds_descriptor(output->size());
        Fence result = Export::flush(
            all,
            {to_enum(direction, FlushDirection::to_gl, "LIGHTWELL_FLUSH_ direction"), has_room});
        if (output) {
            output->fill(
                {0, static_cast<std::uint32_t>(result.kind), result.descriptor.release(), 0});
        }
    });
}

lightwell_status lightwell_import_to_gl(lightwell_context context, const lightwell_memory* memory,
                                        lightwell_gl_object* object, lightwell_import* imported) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(imported, "imported");
        const auto owner = find<ContextObject>(context);
        const auto theirs = read(memory, "memory");
        const Output output(object, "object");
        const auto result = ImportedObject::open(owner->context, theirs.fd, to_layout(theirs));
        const lightwell_gl_object ours{0, result.gl_name(), result.gl_target(),
                                       theirs.kind == LIGHTWELL_FD_MEMFD
                                           ? LIGHTWELL_ROUTE_HOST_MAPPED
                                           : LIGHTWELL_ROUTE_IMPORTED};
        handle = add_new<ImportObject>(result);
        output.fill(ours);
    });
}

lightwell_status lightwell_import_to_array(const lightwell_memory* memory, uint32_t device_kind,
                                           void* stream, lightwell_array* array,
                                           lightwell_import* imported) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(imported, "imported");
        const auto theirs = read(memory, "memory");
        const Output output(array, "array");
        const Stream where = to_stream(device_kind, stream);
        const auto keep = [&](const auto& result, const lightwell_array& ours) {
            handle = add_new<ImportObject>(result, where);
            output.fill(ours);
        };
        if (where.kind() == DeviceKind::opencl) {
            const auto result = opencl::ImportedBuffer::open(theirs.fd, to_layout(theirs), where);
            keep(result, from_view(result.array(where)));
        } else {
            const auto result = ImportedMemory::open(theirs.fd, to_layout(theirs), where);
            keep(result, from_view(result.array()));
        }
    });
}

lightwell_status lightwell_import_begin(lightwell_import imported, const lightwell_fence* fence) {
    return guarded([&] {
        const auto object = find<ImportObject>(imported);
        const auto theirs = read_or_default(fence, "fence");
        if (theirs.kind != LIGHTWELL_FENCE_NONE && !holds_descriptor(theirs.struct_size)) {
            throw Failure(LIGHTWELL_INVALID_STRUCT, "`fence` is too short to hold a descriptor");
        }
        const BorrowedFence borrowed(theirs);
        if (const auto* in_gl = std::get_if<ImportedObject>(&object->imported)) {
            in_gl->wait(borrowed.fence);
        } else if (const auto* memory = std::get_if<ImportedMemory>(&object->imported)) {
            memory->wait(borrowed.fence, object->stream);
        } else {
            std::get<opencl::ImportedBuffer>(object->imported)
                .acquire(object->stream, borrowed.fence);
        }
    });
}

lightwell_status lightwell_import_end(lightwell_import imported) {
    return guarded([&] {
        const auto object = find<ImportObject>(imported);
        if (const auto* memory = std::get_if<ImportedMemory>(&object->imported)) {
            order_after(memory->array(), Stream::cpu());
        } else if (const auto* buffer = std::get_if<opencl::ImportedBuffer>(&object->imported)) {
            buffer->release(object->stream);
        } else {
            throw Failure(LIGHTWELL_INVALID_OPERATION, "an import into OpenGL ends with glFinish");
        }
    });
}
