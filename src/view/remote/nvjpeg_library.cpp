#include "view/remote/nvjpeg_library.hpp"

#if LIGHTWELL_WITH_CUDA

#include <cstdlib>

#include "core/cuda/driver.hpp"
#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell::view::nvjpeg {
namespace {

core::SharedLibrary find_library() {
    if (const char* path = std::getenv("LIGHTWELL_NVJPEG"); path != nullptr && *path != 0) {
        auto library = core::SharedLibrary::open(path);
        if (!library) {
            core::fail(ErrorKind::unavailable, "LIGHTWELL_NVJPEG: {}", library.failure());
        }
        return library;
    }
    int driver = 0;
    core::cuda::check(core::cuda::driver().cuDriverGetVersion(&driver), "ask CUDA's version");
    // One that is newer than the driver would load, and then fail.
    for (int major = driver / 1000; major >= 11; --major) {
        for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
            const std::string name = fmt::format("{}libnvjpeg.so.{}", folder, major);
            if (auto library = core::SharedLibrary::open(name.c_str())) {
                return library;
            }
        }
    }
    core::fail(ErrorKind::unavailable,
               "libnvjpeg was not found; it comes with the CUDA toolkit, and with `pip install "
               "nvidia-nvjpeg`, and LIGHTWELL_NVJPEG can give its path");
}

}  // namespace

void (*tamper)(Functions&) = nullptr;

Functions load() {
    const core::SharedLibrary library = find_library();
    const auto find = [&](const char* name, auto& function) {
        if (!library.load(name, function)) {
            core::fail(ErrorKind::unavailable, "libnvjpeg has no {}", name);
        }
    };
    Functions found{};
    find("nvjpegCreateEx", found.create);
    find("nvjpegDestroy", found.destroy);
    find("nvjpegEncoderStateCreate", found.create_encoder);
    find("nvjpegEncoderStateDestroy", found.destroy_encoder);
    find("nvjpegEncoderParamsCreate", found.create_settings);
    find("nvjpegEncoderParamsDestroy", found.destroy_settings);
    find("nvjpegEncoderParamsSetQuality", found.set_quality);
    find("nvjpegEncoderParamsSetSamplingFactors", found.set_sampling);
    find("nvjpegEncodeYUV", found.encode);
    find("nvjpegEncodeRetrieveBitstream", found.retrieve);
    if (tamper != nullptr) {
        tamper(found);
    }
    return found;
}

void check(int status, const char* action) {
    constexpr int allocator_failure = 5;
    constexpr int wrong_architecture = 7;
    if (status != 0) {
        core::fail(status == allocator_failure    ? ErrorKind::out_of_memory
                   : status == wrong_architecture ? ErrorKind::unavailable
                                                  : ErrorKind::cuda,
                   "nvJPEG cannot {} (status {})", action, status);
    }
}

}  // namespace lightwell::view::nvjpeg

#endif
