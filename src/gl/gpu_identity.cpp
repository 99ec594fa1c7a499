#include "gl/gpu_identity.hpp"

#include <epoxy/gl.h>

#include <cstring>

#include "gl/guards.hpp"

#if LIGHTWELL_WITH_CUDA
#include "core/cuda/driver.hpp"
#endif

namespace lightwell::gl {

Uuid uuid_of_cuda_device(int ordinal) {
    (void)device_name(Device::cuda(ordinal));  // Throws the reason if it is not there.
    Uuid uuid{};
#if LIGHTWELL_WITH_CUDA
    CUuuid answer{};
    core::cuda::check(core::cuda::driver().cuDeviceGetUuid(&answer, ordinal),
                      "identify a CUDA device");
    std::memcpy(uuid.data(), answer.bytes, uuid.size());
#endif
    return uuid;
}

std::optional<Uuid> uuid_of_current_context() {
    const ErrorScope errors;  // Mesa lists the extension in OpenGL ES 3.0, and refuses its calls.
    GLint count = 0;
    if (epoxy_has_gl_extension("GL_EXT_memory_object")) {
        glGetIntegerv(GL_NUM_DEVICE_UUIDS_EXT, &count);
    }
    if (count != 1) {
        return std::nullopt;
    }
    Uuid uuid{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
    return errors.take() == GL_NO_ERROR ? std::optional(uuid) : std::nullopt;
}

std::optional<Device> cuda_device_with(const Uuid& uuid) {
    for (int ordinal = 0; ordinal < cuda_status().device_count; ++ordinal) {
        if (uuid_of_cuda_device(ordinal) == uuid) {
            return Device::cuda(ordinal);
        }
    }
    return std::nullopt;
}

}  // namespace lightwell::gl
