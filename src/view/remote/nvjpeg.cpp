#include "view/remote/nvjpeg.hpp"

#include "core/errors.hpp"

#if LIGHTWELL_WITH_CUDA

#include <array>
#include <cstdlib>

#include "core/counting.hpp"
#include "core/cuda/driver.hpp"
#include "core/memory.hpp"
#include "core/shared_library.hpp"
#include "io/encode.hpp"
#include "kernel/for_each.hpp"
#include "plot/canvas/jpeg_planes.hpp"

namespace lightwell::view {
namespace {

// Many toolkits lack nvjpeg.h. These few declarations are the same in versions 11 to 13.
using Handle = void*;
constexpr int full_color = 0;  // NVJPEG_CSS_444
constexpr int half_color = 2;  // NVJPEG_CSS_420

struct Planes {
    std::array<std::byte*, 4> starts;
    std::array<std::size_t, 4> pitches;
};

struct Functions {
    int (*create)(Handle*);
    int (*destroy)(Handle);
    int (*create_encoder)(Handle, Handle*, CUstream);
    int (*destroy_encoder)(Handle);
    int (*create_settings)(Handle, Handle*, CUstream);
    int (*destroy_settings)(Handle);
    int (*set_quality)(Handle, int, CUstream);
    int (*set_sampling)(Handle, int, CUstream);
    int (*encode)(Handle, Handle, Handle, const Planes*, int, int, int, CUstream);
    int (*retrieve)(Handle, Handle, char*, std::size_t*, CUstream);
};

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

Functions load_functions() {
    const core::SharedLibrary library = find_library();
    const auto load = [&](const char* name, auto& function) {
        if (!library.load(name, function)) {
            core::fail(ErrorKind::unavailable, "libnvjpeg has no {}", name);
        }
    };
    Functions found{};
    load("nvjpegCreateSimple", found.create);
    load("nvjpegDestroy", found.destroy);
    load("nvjpegEncoderStateCreate", found.create_encoder);
    load("nvjpegEncoderStateDestroy", found.destroy_encoder);
    load("nvjpegEncoderParamsCreate", found.create_settings);
    load("nvjpegEncoderParamsDestroy", found.destroy_settings);
    load("nvjpegEncoderParamsSetQuality", found.set_quality);
    load("nvjpegEncoderParamsSetSamplingFactors", found.set_sampling);
    load("nvjpegEncodeYUV", found.encode);
    load("nvjpegEncodeRetrieveBitstream", found.retrieve);
    return found;
}

void check(int status, const char* action) {
    if (status != 0) {
        core::fail(ErrorKind::unavailable, "nvJPEG cannot {} (status {})", action, status);
    }
}

}  // namespace

struct NvJpeg::State {
    explicit State(const core::CudaContext& its_context) : context(its_context) {}
    ~State() {
        core::cuda::clean_up(context, "close nvJPEG", [&] {
            for (const auto& [handle, destroy] : {std::pair{settings, call.destroy_settings},
                                                  {encoder, call.destroy_encoder},
                                                  {library, call.destroy}}) {
                if (handle != nullptr) {
                    (void)destroy(handle);
                }
            }
            return CUDA_SUCCESS;
        });
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    const Functions call = load_functions();
    core::CudaContext context;
    Handle library = nullptr;
    Handle encoder = nullptr;
    Handle settings = nullptr;
    int sampling = full_color;
    core::Memory planes;
};

NvJpeg::NvJpeg(const core::Queue& queue, int quality)
    : state_(std::make_unique<State>(queue.context)) {
    State& state = *state_;
    state.sampling = io::halves_color(quality) ? half_color : full_color;
    const core::cuda::ContextScope scope(queue.context);
    check(state.call.create(&state.library), "start");
    check(state.call.create_encoder(state.library, &state.encoder, queue.handle), "start");
    core::count_allocation();
    check(state.call.create_settings(state.library, &state.settings, queue.handle), "start");
    check(state.call.set_quality(state.settings, quality, queue.handle), "set the quality");
    check(state.call.set_sampling(state.settings, state.sampling, queue.handle),
          "set the sampling");
}

NvJpeg::~NvJpeg() = default;

std::string NvJpeg::encode(const core::Queue& queue, const plot::Canvas& frame) {
    State& state = *state_;
    const std::size_t pitch = (static_cast<std::size_t>(frame.width) + 127) / 128 * 128;
    const std::size_t plane = pitch * frame.height;
    const auto words = static_cast<std::int64_t>(pitch / 4);
    state.planes.reserve(queue, static_cast<std::int64_t>(3 * plane));
    kernel::for_each(queue, {words, frame.height},
                     plot::ToJpegPlanes{frame, state.planes.as<std::uint32_t>(), words,
                                        state.sampling == half_color});

    std::byte* first = state.planes.data();
    const Planes planes{{first, first + plane, first + 2 * plane}, {pitch, pitch, pitch}};
    const core::cuda::ContextScope scope(queue.context);
    check(state.call.encode(state.library, state.encoder, state.settings, &planes, state.sampling,
                            frame.width, frame.height, queue.handle),
          "encode a frame");
    queue.synchronize();
    std::size_t size = 0;
    check(state.call.retrieve(state.library, state.encoder, nullptr, &size, queue.handle),
          "measure a frame");
    std::string bytes(size, 0);
    check(state.call.retrieve(state.library, state.encoder, bytes.data(), &size, queue.handle),
          "fetch a frame");
    queue.synchronize();
    core::count_host_bytes(static_cast<std::int64_t>(size));
    bytes.resize(size);
    return bytes;
}

}  // namespace lightwell::view

#else

namespace lightwell::view {

struct NvJpeg::State {};

NvJpeg::NvJpeg(const core::Queue& /*queue*/, int /*quality*/) {
    core::fail(ErrorKind::unavailable, "this build has no CUDA");
}

NvJpeg::~NvJpeg() = default;

std::string NvJpeg::encode(const core::Queue& /*queue*/, const plot::Canvas& /*frame*/) {
    core::fail(ErrorKind::unavailable, "this build has no CUDA");
}

}  // namespace lightwell::view

#endif
