#include <algorithm>
#include <cstring>

#include <string_view>

#include "core/shared_library.hpp"
#include "share/contract.hpp"
#include "share/cuda/interop.hpp"
#include "share/kernels.hpp"
#include "share/object/handles.hpp"

namespace lightwell::test {
namespace {

using core::cuda::driver;

/// Wraps the driver's functions, to count those that make and free things, and to fail one call.
class Faults {
public:
    Faults() : core_(driver()), interop_(share::interop()) {
        things_held = 0;
#define LIGHTWELL_WRAP(name) wrap<__COUNTER__>(#name, table.name);
        {
            auto& table = driver();
            LIGHTWELL_CUDA_FUNCTIONS(LIGHTWELL_WRAP)
        }
        auto& table = share::interop();
        LIGHTWELL_INTEROP_FUNCTIONS(LIGHTWELL_WRAP)
        LIGHTWELL_WRAP(cuGraphicsGLRegisterBuffer)
        LIGHTWELL_WRAP(cuGraphicsGLRegisterImage)
#undef LIGHTWELL_WRAP
    }
    ~Faults() {
        driver() = core_;
        share::interop() = interop_;
    }
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;

    static inline int calls_until_failure = -1;
    static inline std::string_view failed;
    static inline int things_held = 0;

private:
    static bool names(std::string_view name, std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
    }

    template <int Tag, class... Args>
    static void wrap(std::string_view name, CUresult (*&function)(Args...)) {
        // A context that cannot be found counts as destroyed, with all that it held.
        if (names(name, {"GetError", "CtxGetId", "Current"})) {
            return;
        }
        static const auto real = function;
        static const std::string_view own = name;
        function = [](Args... args) {
            const bool frees = names(own, {"Destroy", "Free", "Release", "Unregister", "MemUnmap"});
            const bool makes = names(own, {"Create", "Reserve", "GLRegister", "Import"}) ||
                               own == "cuMemAlloc" || own == "cuMemMap";
            const bool fails = calls_until_failure-- == 0;
            failed = fails ? own : failed;
            // Clean-up does its work before it fails: nobody could make up for it otherwise.
            if (fails && !frees && own != "cuCtxSynchronize") {
                return CUDA_ERROR_UNKNOWN;
            }
            const CUresult result = real(args...);
            things_held += result != CUDA_SUCCESS ? 0 : makes ? 1 : frees ? -1 : 0;
            return fails ? CUDA_ERROR_UNKNOWN : result;
        };
    }

    core::cuda::Driver core_;
    share::Interop interop_;
};

/// A context that is not the device's primary one, as a video decoder has. It is never current.
class ForeignContext {
public:
    ForeignContext() {
        const auto library = core::SharedLibrary::open("libcuda.so.1");
        CUresult (*create)(CUcontext*, unsigned, CUdevice) = nullptr;
        library.load("cuCtxCreate_v2", create);
        library.load("cuCtxDestroy_v2", destroy_);
        CUcontext handle = nullptr;
        core::cuda::check(create(&handle, 0, 0), "make a context");
        queue = core::Queue::of(Stream::cuda());
        driver().cuCtxPopCurrent(&handle);
    }
    ~ForeignContext() { destroy_(queue.context.handle); }
    ForeignContext(const ForeignContext&) = delete;
    ForeignContext& operator=(const ForeignContext&) = delete;

    core::Queue queue;

private:
    CUresult (*destroy_)(CUcontext) = nullptr;
};

CUcontext current_cuda_context() {
    CUcontext context = nullptr;
    driver().cuCtxGetCurrent(&context);
    return context;
}

template <class T>
std::vector<T> values_of(const Bytes& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

using WithCuda = ImageTest;
LIGHTWELL_ON_EACH_OF(cuda_back_ends, WithCuda);

TEST_P(WithCuda, AUsersKernelsWriteBuffersAndImages) {
    const Buffer buffer = Buffer::create(context, 24, options());
    place_particles(buffer.map(stream(), Access::overwrite), 7);
    EXPECT_EQ(values_of<float>(gl_get(buffer.gl_name(), 24)),
              (std::vector<float>{0, 7, 1, 7, 2, 7}));

    PingPong pair = PingPong::create(
        context, {.format = PixelFormat::r32f, .width = 4, .height = 1}, options());
    const std::vector<float> impulse{0, 0, 8, 0};
    glTextureSubImage2D(pair.front().gl_name(), 0, 0, 0, 4, 1, GL_RED, GL_FLOAT, impulse.data());
    for (int count = 0; count < 3; ++count) {
        const StepMapping step = pair.step(stream());
        blend_with_right_neighbour(step.source(), step.target());
    }
    EXPECT_EQ(values_of<float>(gl_get(pair.front())), (std::vector<float>{3, 3, 1, 0}));
}

TEST_P(WithCuda, APitchedAllocationGoesThereAndBackWithoutAWait) {
    std::size_t pitch = 0;
    const auto memory = allocate_pitched(333 * 3, 5, pitch);
    const MutableArrayView frame{memory.get(), DType::uint8, {5, 333, 3}, {pitch, 3, 1}, stream()};
    const Texture from = make(PixelFormat::rgba8, 333, 5);
    const Texture to = make(PixelFormat::rgba8, 333, 5);
    Bytes texels = pattern(333L * 5 * 4, 1);
    for (std::size_t alpha = 3; alpha < texels.size(); alpha += 4) {
        texels[alpha] = 255;
    }
    gl_put(from, {}, texels);
    from.prepare(stream());
    to.prepare(stream());
    const Counters before = counters();
    from.read(frame, {.order = ChannelOrder::bgr});
    to.write(frame, {.order = ChannelOrder::bgr});
    EXPECT_EQ((counters() - before).host_waits == 0,
              GetParam().route != Route::staged && *GetParam().disabled == '\0');
    EXPECT_EQ(gl_get(to), texels);
}

TEST_P(WithCuda, AForeignContextIsFoundFromThePointerAndNeverMixed) {
    const ForeignContext decoder;
    CUcontext users = current_cuda_context();
    const DeviceBytes frame(decoder.queue, pattern(6, 1));
    const Texture texture =
        Texture::from_array(context, frame.view(DType::uint8, {2, 3}), {}, options());
    EXPECT_EQ(gl_get(texture), pattern(6, 1));
    EXPECT_TRUE(breaks(Rule::wrong_cuda_context, "texture",
                       [&] { return texture.map(stream(), Access::read); }));
    core::Queue second_gpu = decoder.queue;
    second_gpu.device = Device::cuda(1);
    EXPECT_TRUE(breaks(Rule::wrong_device, "cuda:0, not cuda:1",
                       [&] { return share::map(texture, second_gpu, Access::read); }));
    texture.refresh();
    EXPECT_EQ(get(texture.map(stream(), Access::read)), pattern(6, 1));

    Ring ring = Ring::create(context, 6, {1, false, options()});
    for (const core::Queue& each : {queue(), decoder.queue, queue()}) {
        core::upload(each, share::acquire(ring, each).data(), pattern(6, each.context.id).data(),
                     6);
        EXPECT_EQ(gl_get(ring.take_next().gl_name(), 6), pattern(6, each.context.id));
    }
    EXPECT_EQ(current_cuda_context(), users);
}

TEST_P(WithCuda, EachFailingDriverCallLeavesObjectsUsableOrPlainlyLost) {
    const DeviceBytes pixels(queue(), pattern(16, 1));
    const auto use = [&](const Buffer& buffer, const Texture& texture) {
        Batch batch;
        batch.add(buffer, Access::write);
        batch.add(texture, Access::write);
        BatchMapping mapping = batch.map(stream());
        put(mapping.buffer(0), pattern(16, 2));
        (void)mapping.image(1).surface_object();
        (void)mapping.image(1).texture_object();
        mapping.unmap();
        texture.write(pixels.view(DType::uint8, {4, 4}));
    };
    use(Buffer::create(context, 16, options()), make(PixelFormat::r8, 4, 4));  // Drivers settle.
    const std::int64_t descriptors = open_descriptors();
    CUcontext users = current_cuda_context();
    const Faults faults;
    int call = 0;
    for (bool any_failed = true; any_failed; ++call) {
        Faults::failed = {};
        {
            const Buffer buffer = Buffer::create(context, 16, options());
            const Texture texture = make(PixelFormat::r8, 4, 4);
            Faults::calls_until_failure = call;
            try {
                use(buffer, texture);
            } catch (const Error&) {
                ASSERT_NE(Faults::failed, "");
                ASSERT_FALSE(buffer.is_mapped() || texture.is_mapped()) << Faults::failed;
                try {
                    use(buffer, texture);
                } catch (const RuleError& error) {
                    ASSERT_EQ(error.rule(), Rule::object_lost) << Faults::failed;
                    buffer.refresh();
                    texture.refresh();
                    use(buffer, texture);
                }
            }
            ASSERT_EQ(gl_get(buffer.gl_name(), 16), pattern(16, 2)) << Faults::failed;
            ASSERT_EQ(gl_get(texture), pattern(16, 1)) << Faults::failed;
        }
        Faults::calls_until_failure = -1;
        ASSERT_EQ(Faults::things_held, 0) << Faults::failed;
        ASSERT_EQ(open_descriptors(), descriptors) << Faults::failed;
        ASSERT_EQ(current_cuda_context(), users) << Faults::failed;
        any_failed = !Faults::failed.empty();
    }
    EXPECT_GT(call, 20);
    warnings.emplace();  // Failures in clean-up are warnings.
}

TEST_P(WithCuda, EachFailingDriverCallLeavesARingUsable) {
    const auto pass_frames = [&](Ring& ring) {
        for (int number = 1; number <= 3; ++number) {
            Mapping mapping = ring.acquire(stream());
            put(mapping, pattern(16, number));
            mapping.unmap();
            EXPECT_EQ(gl_get(ring.take_latest().gl_name(), 16), pattern(16, number))
                << Faults::failed;
        }
    };
    const auto make_ring = [&] { return Ring::create(context, 16, {2, true, options()}); };
    {
        Ring settles_the_drivers = make_ring();
        pass_frames(settles_the_drivers);
    }
    const std::int64_t descriptors = open_descriptors();
    const Faults faults;
    int call = 0;
    for (bool any_failed = true; any_failed; ++call) {
        Faults::failed = {};
        {
            Ring ring = make_ring();
            Faults::calls_until_failure = call;
            try {
                pass_frames(ring);
            } catch (const Error&) {
                ASSERT_NE(Faults::failed, "");
                ASSERT_NO_THROW(pass_frames(ring)) << Faults::failed;
            }
        }
        Faults::calls_until_failure = -1;
        ASSERT_EQ(Faults::things_held, 0) << Faults::failed;
        ASSERT_EQ(open_descriptors(), descriptors) << Faults::failed;
        any_failed = !Faults::failed.empty();
    }
    EXPECT_GT(call, 5);
    warnings.emplace();
}

using CudaFallbacks = ImageTest;
INSTANTIATE_TEST_SUITE_P(, CudaFallbacks,
                         testing::Values(BackEnd{"cuda_registered", Device::cuda(),
                                                 Route::registered}),
                         [](const auto& each) { return each.param.name; });

TEST_P(CudaFallbacks, ARingDegradesStepByStep) {
    const auto reason_without = [&](const char* capabilities) {
        const Variable disabled("LIGHTWELL_DISABLE", capabilities);
        Ring ring = Ring::create(context, 8);
        ring.acquire(stream()).unmap();
        return ring.route_report().reason;
    };
    EXPECT_TRUE(reason_without("").ends_with("ordered by semaphores"));
    EXPECT_TRUE(reason_without("semaphores").starts_with("CUDA maps OpenGL's buffer"));
    EXPECT_NE(reason_without("semaphores,registration").find("waits on the host"),
              std::string::npos);
    EXPECT_TRUE(reason_without("import,registration").starts_with("data is copied"));
    warnings.emplace();
}

TEST_P(CudaFallbacks, ARefusedRegistrationPoisonsNothing) {
    const Faults restored_afterwards;
    share::interop().cuGraphicsGLRegisterBuffer = [](CUgraphicsResource*, unsigned, unsigned) {
        return CUDA_ERROR_OPERATING_SYSTEM;
    };
    const UsersBuffer users(pattern(8, 1));
    const Buffer buffer = Buffer::adopt(context, users.name);
    EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(8, 1));
    EXPECT_EQ(buffer.route(), Route::staged);
    EXPECT_NE(buffer.route_report().reason.find("304"), std::string::npos);
    EXPECT_EQ(take_runtime_error(), 0);
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "strict mode", [&] {
        Buffer::adopt(context, users.name, {.strict = true}).prepare(stream());
    }));
    warnings.emplace();
}

// It makes a CUDA call fail on purpose, which compute-sanitizer reports.
TEST_P(CudaFallbacks, TheUsersOwnErrorIsLeftForThem) {
    const DeviceBytes pixels(queue(), Bytes(8));
    cause_runtime_error();
    make(PixelFormat::r8, 2, 4).write(pixels.view(DType::uint8, {4, 2}));
    EXPECT_NE(take_runtime_error(), 0);
}

}  // namespace
}  // namespace lightwell::test
