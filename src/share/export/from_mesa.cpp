// Mesa's hardware drivers export any object's own memory as a dma-buf.

#include <epoxy/gl.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gl/guards.hpp"
#include "share/export/exported_memory.hpp"
#include "share/export/mesa.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

using mesa::Status;

void check(Status status, const ExportedObject& object) {
    const auto refuse = [&](ExportFault fault, const char* why) {
        refuse_export(fault, object, "Mesa {} (status {})", why, static_cast<int>(status));
    };
    switch (status) {
        case Status::success: return;
        case Status::invalid_target:
            return refuse(ExportFault::invalid_target, "has no such target");
        case Status::invalid_object: return refuse(ExportFault::invalid_object, "finds it invalid");
        case Status::invalid_level: return refuse(ExportFault::invalid_level, "has no such level");
        case Status::invalid_operation:
            return refuse(ExportFault::multisampled_renderbuffer, "finds it multisampled");
        case Status::out_of_resources:
            core::fail(ErrorKind::out_of_memory, "cannot export {}: Mesa is out of resources",
                       object.label());
        // Mesa says so whatever kept the driver from giving a handle.
        case Status::out_of_host_memory:
            return refuse(ExportFault::unsupported, "got no dma-buf from its driver");
        default: return refuse(ExportFault::unsupported, "does not export from this context");
    }
}

/// Mesa reads the format of level 0 without looking whether there is one.
void require_level_zero(const ExportedObject& object) {
    if (object.layout.level == 0 || object.buffer != 0 || object.layout.width == 0) {
        return;
    }
    const gl::Bound bound(object.binding, object.name);
    GLint width = 0;
    glGetTexLevelParameteriv(
        object.binding == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : object.binding, 0,
        GL_TEXTURE_WIDTH, &width);
    if (width == 0) {
        throw Refused("Mesa cannot export a texture that has no level 0", "give it one");
    }
}

class FromMesa final : public ExportedMemory {
public:
    FromMesa(const gl::ContextState& context, const mesa::Interop& functions,
             const ExportedObject& what, Access access)
        : interop(functions), binding(context.binding()), object(what) {
        driver_data.resize(4096);
        // Version 2 leaves flushing to the caller, which needs the function for it.
        const std::uint32_t version = interop.flush != nullptr ? 2 : 1;
        request = {version,
                   object.target(),
                   object.name,
                   static_cast<std::uint32_t>(object.layout.level),
                   access == Access::read    ? mesa::Usage::read_only
                   : access == Access::write ? mesa::Usage::read_write
                                             : mesa::Usage::write_only,
                   static_cast<std::uint32_t>(driver_data.size()),
                   driver_data.data()};
        mesa::ObjectReply reply{.version = version};
        check(interop.export_object(binding.display, binding.context, &request, &reply), object);
        descriptor = FileDescriptor(reply.descriptor);
        const std::int64_t bytes = descriptor ? lseek(descriptor.get(), 0, SEEK_END) : -1;
        if (bytes <= 0) {
            throw Refused("Mesa's driver gave no dma-buf", "use a driver that runs on /dev/dri");
        }
        fcntl(descriptor.get(), F_SETFD, FD_CLOEXEC);
        driver_data.resize(std::min<std::size_t>(reply.driver_data_size, driver_data.size()));
        request.driver_data = nullptr;
        request.driver_data_capacity = 0;
        describe(reply, bytes);
    }

    mesa::Interop interop;
    gl::Binding binding;
    ExportedObject object;
    /// With the version that Mesa agreed to.
    mesa::ObjectRequest request;

private:
    void describe(const mesa::ObjectReply& reply, std::int64_t bytes) {
        layout = object.layout;
        layout.kind = DescriptorKind::dma_buf;
        layout.allocation_size = bytes;
        if (object.buffer != 0) {
            layout.offset = reply.offset;
            layout.size = std::min(reply.size, layout.size);
            return;
        }
        layout.size = bytes;
        layout.internal_format = reply.internal_format;
        if (reply.levels != 0) {  // Mesa counts them only for immutable textures.
            layout.first_level = static_cast<int>(reply.first_level);
            layout.levels = static_cast<int>(reply.levels);
            layout.first_layer = static_cast<int>(reply.first_layer);
            layout.layers = static_cast<int>(reply.layers);
        }
        layout.modifier = reply.version >= 2 ? reply.modifier : unknown_modifier;
        layout.stride = reply.version >= 2 ? reply.stride : 0;
        if (reply.version >= 2 && layout.width == 0) {
            layout.width = static_cast<int>(reply.width);
            layout.height = static_cast<int>(reply.height);
            layout.depth = static_cast<int>(reply.depth);
        }
    }
};

}  // namespace

std::unique_ptr<ExportedMemory> export_from_mesa(gl::ContextState& context,
                                                 const ExportedObject& object,
                                                 const ExportOptions& options) {
    const std::optional<mesa::Interop> interop = mesa::find_interop(context);
    if (!interop) {
        throw Refused(fmt::format("this Mesa lacks {}_MESA_gl_interop",
                                  context.api() == gl::Api::egl ? "EGL" : "GLX"),
                      "update Mesa");
    }
    if (options.kind.value_or(DescriptorKind::dma_buf) != DescriptorKind::dma_buf) {
        throw Refused(fmt::format("Mesa has no {} descriptor", to_string(*options.kind)),
                      "ask for a dma-buf");
    }
    require_level_zero(object);
    return std::make_unique<FromMesa>(context, *interop, object, options.access);
}

FileDescriptor flush_in_mesa(std::span<ExportedMemory* const> sources, bool wants_fence) {
    const auto& first = static_cast<const FromMesa&>(*sources.front());
    if (first.interop.flush == nullptr) {
        return {};
    }
    std::vector<mesa::ObjectRequest> requests(sources.size());
    std::ranges::transform(sources, requests.begin(), [](ExportedMemory* source) {
        return static_cast<FromMesa*>(source)->request;
    });
    int fence = -1;
    mesa::FlushReply reply{.fence = wants_fence && first.interop.has_fences ? &fence : nullptr};
    GLsync sync = nullptr;
    const gl::Binding current = gl::current_binding();  // Any of the share group.
    check(first.interop.flush(current.display, current.context,
                              static_cast<unsigned>(requests.size()), requests.data(),
                              first.request.version >= 2 ? static_cast<void*>(&reply) : &sync),
          first.object);
    if (sync != nullptr) {
        glDeleteSync(sync);
    }
    if (fence >= 0) {
        fcntl(fence, F_SETFD, FD_CLOEXEC);
    }
    return FileDescriptor(fence);
}

}  // namespace lightwell::share
