// What only OpenCL has. The rest of the contract runs on it with the other back ends.

#include <map>
#include <thread>

#include "share/contract.hpp"

namespace lightwell::test {
namespace {

using WithOpenCl = ImageTest;
LIGHTWELL_ON_EACH_OF(opencl_back_ends, WithOpenCl);

TEST_P(WithOpenCl, AKernelReadsOneImageAndWritesAnother) {
    PingPong pair = PingPong::create(context, {.width = 33, .height = 5}, route_only());
    Bytes texels = pattern(33L * 5 * 4, 1);
    gl_put(pair.front(), {}, texels);
    {
        const StepMapping step = pair.step(stream());
        users().exchange_red_and_alpha(step.source().opencl_image(), step.target().opencl_image(),
                                       33, 5);
    }
    for (std::size_t red = 0; red < texels.size(); red += 4) {
        std::swap(texels[red], texels[red + 3]);
    }
    EXPECT_EQ(gl_get(pair.front()), texels);
    RecordProperty("route", pair.front().route_report().reason);
}

TEST_P(WithOpenCl, AWrittenTextureIsAnImageOrABufferButNotBoth) {
    const Texture texture = Texture::create(context, {.width = 7, .height = 3}, route_only());
    {
        const ImageMapping mapping = texture.map(stream(), Access::read);
        EXPECT_NE(mapping.opencl_image(), mapping.opencl_pixels().buffer);
        EXPECT_EQ(mapping.opencl_pixels().shape, Dims(3, 7, 4));
        EXPECT_EQ(mapping.opencl_pixels().strides, Dims(28, 4, 1));
    }
    const ImageMapping mapping = texture.map(stream(), Access::write);
    EXPECT_EQ(mapping.opencl_image(), mapping.opencl_image());
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "not both", [&] { (void)mapping.opencl_pixels(); }));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "use opencl_image()",
                           [&] { (void)mapping.pixels(); }));
}

TEST_P(WithOpenCl, AnObjectServesOneContextUntilItIsRefreshed) {
    const Buffer buffer = Buffer::create(context, 64, options());
    put(buffer.map(stream(), Access::overwrite), pattern(64, 1));
    const core::OwnedQueue second(queue());
    EXPECT_EQ(get(buffer.map(second.get().stream(), Access::read)), pattern(64, 1));

    const UsersOpenCl other(queue().device, {.shares_with = &context});
    EXPECT_TRUE(breaks(Rule::wrong_opencl_context, "buffer",
                       [&] { return buffer.map(other.stream(), Access::read); }));
    buffer.refresh();
    EXPECT_EQ(get(buffer.map(other.stream(), Access::read)), pattern(64, 1));
}

TEST_P(WithOpenCl, AMappingOutlivesItsQueue) {
    const Buffer buffer = Buffer::create(context, 64, options());
    std::optional<core::OwnedQueue> brief(queue());
    Mapping mapping = buffer.map(brief->get().stream(), Access::overwrite);
    put(mapping, pattern(64, 1));
    brief.reset();
    std::thread([&] { mapping = {}; }).join();
    EXPECT_EQ(gl_get(buffer.gl_name(), 64), pattern(64, 1));
}

/// Puts the driver's table back as it was.
class DriverPatch {
public:
    DriverPatch() { real = cl::driver(); }
    ~DriverPatch() { cl::driver() = real; }
    DriverPatch(const DriverPatch&) = delete;
    DriverPatch& operator=(const DriverPatch&) = delete;

    static inline core::opencl::Driver real;
};

TEST_P(WithOpenCl, AFailureOnTheWayBackLosesTheObjectUntilARefresh) {
    const Buffer buffer = Buffer::create(context, 64, options());
    Mapping mapping = buffer.map(stream(), Access::write);
    {
        const DriverPatch patch;
        const auto fail = [](auto...) -> cl_int { return CL_OUT_OF_RESOURCES; };
        cl::driver().clFinish = cl::driver().clFlush = fail;
        cl::driver().clEnqueueReadBuffer = fail;
        EXPECT_TRUE(fails_with(ErrorKind::opencl, "CL_OUT_OF_RESOURCES", [&] { mapping.unmap(); }));
    }
    EXPECT_TRUE(breaks(Rule::object_lost, "buffer", [&] { return buffer.map({}, Access::read); }));
    buffer.refresh();
    put(buffer.map(stream(), Access::overwrite), pattern(64, 1));
    EXPECT_EQ(gl_get(buffer.gl_name(), 64), pattern(64, 1));
}

/// Runs on any OpenCL device: a GPU if there is one.
class OpenCl : public GlTest {
public:
    void SetUp() override {
        ASSERT_GT(opencl_status().device_count, 0) << opencl_status().reason;
        users = &UsersOpenCl::kept(find_opencl_device(false).value_or(Device::opencl()), {});
    }

    [[nodiscard]] bool on_gpu() const { return !core::opencl::is_cpu(users->queue().device.index); }

    [[nodiscard]] static Bytes contents_of(const ArrayView& view) {
        const Array dense(view.dtype, view.shape);
        copy(view, dense.view());
        const auto* first = static_cast<const std::uint8_t*>(dense.data());
        return {first, first + dense.size_in_bytes()};
    }

    UsersOpenCl* users = nullptr;
};

TEST_F(OpenCl, IsRefusedWhereMemoryNeedsAnAddress) {
    const auto refused = [](auto action) {
        return fails_with(ErrorKind::invalid_argument, "opencl::Bridge", action);
    };
    const std::uint8_t byte = 0;
    const Texture texture = Texture::create(context, {.width = 1, .height = 1});
    EXPECT_TRUE(refused([&] {
        texture.write({&byte, DType::uint8, {1, 1}, {}, users->stream()});
    }));
    EXPECT_TRUE(refused([] { Array(DType::uint8, {1}, Device::opencl()); }));

    const Buffer buffer = Buffer::create(context, 8);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "no OpenCL buffer",
                           [&] { (void)buffer.map({}, Access::read).opencl_buffer(); }));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "queue is null",
                           [&] { buffer.prepare(Stream::opencl(nullptr)); }));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "no device opencl:99",
                           [] { (void)device_name(Device::opencl(99)); }));
}

TEST_F(OpenCl, ABridgeFetchesAnyLayoutAndCountsTheCopy) {
    const Bytes bytes = pattern(1000, 1);
    const cl::Memory memory = users->hold(bytes);
    const opencl::Bridge bridge({.strict = true});
    // Backwards along its rows, and with gaps: it spans the bytes from 6 to 822.
    const opencl::ArrayView array{memory.get(), DType::int16,    {9, 3},
                                  {-100, 7},    users->stream(), 806};
    const Counters before = counters();
    const opencl::Fetched fetched = bridge.fetch(array);
    const Counters cost = counters() - before;
    EXPECT_EQ(contents_of(fetched), contents_of({&bytes[806], DType::int16, {9, 3}, {-100, 7}}));
    EXPECT_EQ(cost.copied_bytes, on_gpu() ? 816U : 0U);
    EXPECT_EQ(cost.host_bytes, on_gpu() ? 0U : 816U);
    EXPECT_EQ(bridge.route_report().route, on_gpu() ? Route::imported : Route::staged);
}

TEST_F(OpenCl, ABridgeReusesOnlyWhatNobodyHolds) {
    const opencl::Bridge bridge;
    const auto fetch = [&](int seed) {
        return bridge.fetch(
            {users->hold(pattern(500, seed)).get(), DType::uint8, {500}, {}, users->stream()});
    };
    const opencl::Fetched held = fetch(1);
    const void* second = fetch(2).view.data;
    EXPECT_EQ(fetch(3).view.data, second);
    EXPECT_EQ(contents_of(fetch(4)), pattern(500, 4));
    EXPECT_EQ(contents_of(held), pattern(500, 1));
}

/// Nothing here waits between frames, so only the bridge orders them, both ways.
TEST_F(OpenCl, ABridgeKeepsNumberedFramesInOrder) {
    constexpr std::int64_t words = 4096;
    constexpr std::uint32_t count = 200;
    for (const char* disabled : {"", "semaphores"}) {
        const Variable variable("LIGHTWELL_DISABLE", disabled);
        const opencl::Bridge bridge;
        const cl::Memory frame = users->hold(Bytes(words * 4));
        const Array seen(DType::uint32, {count, words}, on_gpu() ? Device::cuda() : Device::cpu());
        Counters before;
        for (std::uint32_t number = 0; number < count; ++number) {
            before = number == 1 ? counters() : before;
            users->check_and_stamp(frame.get(), words, number, false);
            copy(bridge.fetch({frame.get(), DType::uint32, {words}, {}, users->stream()}),
                 {static_cast<std::uint32_t*>(seen.data()) + number * words,
                  DType::uint32,
                  {words},
                  {},
                  seen.stream()});
        }
        EXPECT_EQ((counters() - before).host_waits == 0, on_gpu() && *disabled == 0);
        EXPECT_EQ((counters() - before).allocations, 0U);
        const Array on_host = seen.to(Device::cpu());
        for (std::int64_t index = 0; index < count * words; ++index) {
            ASSERT_EQ(static_cast<const std::uint32_t*>(on_host.data())[index], index / words);
        }
    }
}

TEST_F(OpenCl, ABridgeRefusesWhatIsNotThere) {
    const cl::Memory memory = users->hold(Bytes(100));
    const UsersOpenCl other(users->queue().device);
    const opencl::Bridge bridge;
    const auto refuses = [&](const char* words, const opencl::ArrayView& array) {
        return fails_with(ErrorKind::invalid_argument, words, [&] { (void)bridge.fetch(array); });
    };
    const Stream stream = users->stream();
    constexpr DType type = DType::float32;
    EXPECT_TRUE(refuses("buffer of 100 bytes", {memory.get(), type, {25}, {}, stream, 1}));
    EXPECT_TRUE(refuses("reaches outside", {memory.get(), type, {2}, {-4}, stream, 3}));
    EXPECT_TRUE(refuses("reaches outside", {memory.get(), type, {1}, {}, stream, INT64_MAX}));
    EXPECT_TRUE(
        refuses("different OpenCL contexts", {memory.get(), type, {1}, {}, other.stream()}));
    EXPECT_TRUE(refuses("cl_command_queue", {memory.get(), type, {1}}));
    EXPECT_TRUE(refuses("null", {nullptr, type, {1}, {}, stream}));
    EXPECT_EQ(bridge.fetch({nullptr, type, {0, 3}, {}, stream}).view.shape, Dims(0, 3));
}

TEST_F(OpenCl, AGpusBridgeStagesWithAWarningUnlessItIsStrict) {
    if (!on_gpu()) {
        return skip_for_lack_of_gpu("OpenCL has only the CPU");
    }
    const Variable disabled("LIGHTWELL_DISABLE", "import");
    const cl::Memory memory = users->hold(pattern(100, 1));
    const opencl::ArrayView array{memory.get(), DType::uint8, {100}, {}, users->stream()};
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "strict mode",
                           [&] { (void)opencl::Bridge({.strict = true}).fetch(array); }));
    EXPECT_EQ(contents_of(opencl::Bridge().fetch(array)), pattern(100, 1));
    EXPECT_EQ(warnings->messages().size(), 1U);
    warnings.emplace();
}

TEST_F(OpenCl, SharesAnObjectWithCudaWhicheverComesFirst) {
    if (!on_gpu() || !context.cuda_device()) {
        return skip_for_lack_of_gpu("OpenCL has only the CPU");
    }
    for (const bool lasting : {true, false}) {
        for (const bool cuda_first : {false, true}) {
            const Buffer buffer = Buffer::create(context, 64, {.lasting_memory = lasting});
            Stream writer = cuda_first ? Stream::cuda() : users->stream();
            Stream reader = cuda_first ? users->stream() : Stream::cuda();
            for (int round = 0; round < 3; ++round) {
                put(buffer.map(writer, Access::overwrite), pattern(64, round));
                EXPECT_EQ(get(buffer.map(reader, Access::read)), pattern(64, round));
                std::swap(writer, reader);
            }
            EXPECT_EQ(buffer.route(), cuda_first && !lasting ? Route::staged : Route::imported);
        }
    }
    warnings.emplace();
    const Texture texture = Texture::create(context, {.width = 4, .height = 4});
    put(texture.map(Stream::cuda(), Access::overwrite), pattern(64, 2));
    EXPECT_EQ(get(texture.map(users->stream(), Access::read)), pattern(64, 2));
}

TEST_F(OpenCl, ImportsAnExportedBufferInPlaceBothWays) {
    const std::int64_t descriptors = [&] {
        const Buffer buffer = Buffer::create(context, 8);
        const Export first = Export::of(buffer);
        (void)opencl::ImportedBuffer::open(first.descriptor().get(), first.layout(),
                                           users->stream());
        (void)first.flush({.fence = true});
        return open_descriptors();
    }();
    {
        const Buffer buffer = Buffer::create(context, 999);
        const Export exported = Export::of(buffer);
        const auto imported = opencl::ImportedBuffer::open(exported.descriptor().get(),
                                                           exported.layout(), users->stream());
        for (int round = 0; round < 20; round += 2) {
            gl_put(buffer.gl_name(), pattern(999, round));
            imported.acquire(users->stream(),
                             exported.flush({FlushDirection::to_importer, round % 4 == 0}));
            Bytes seen(999);
            cl::read(users->queue(), seen.data(), imported.buffer(), 999);
            EXPECT_EQ(seen, pattern(999, round));
            cl::write(users->queue(), imported.buffer(), pattern(999, round + 1).data(), 999);
            imported.release(users->stream());
            (void)exported.flush({FlushDirection::to_gl});
            EXPECT_EQ(gl_get(buffer.gl_name(), 999), pattern(999, round + 1));
        }
        // The buffer's own mapping is that memory too.
        EXPECT_EQ(get(buffer.map(users->stream(), Access::read)), pattern(999, 19));
        EXPECT_NE(buffer.route(), Route::staged);
    }
    glFinish();
    EXPECT_LE(open_descriptors(), descriptors);
}

TEST_F(OpenCl, ImportsATexturesShadowThatOutlivesTheExport) {
    std::optional<opencl::ImportedBuffer> imported;
    {
        const Texture texture = Texture::create(context, {.width = 7, .height = 3});
        gl_put(texture, {}, pattern(84, 1));
        const Export exported = Export::of(texture, {.access = Access::read, .allow_shadow = true});
        const FileDescriptor descriptor = exported.descriptor();
        MemoryLayout layout = exported.layout();
        imported = opencl::ImportedBuffer::open(descriptor.get(), layout, users->stream());
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "cl_command_queue", [&] {
            (void)opencl::ImportedBuffer::open(descriptor.get(), layout, Stream::cpu());
        }));
        layout.size = layout.allocation_size + 1;
        EXPECT_THROW((void)opencl::ImportedBuffer::open(descriptor.get(), layout, users->stream()),
                     Error);
    }
    imported->acquire(users->stream());
    const opencl::Fetched texels = opencl::Bridge().fetch(imported->array(users->stream()));
    imported->release(users->stream());
    EXPECT_EQ(texels.view.shape, Dims(3, 7, 4));
    EXPECT_EQ(contents_of(texels), pattern(84, 1));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "another OpenCL context", [&] {
        imported->acquire(UsersOpenCl(users->queue().device).stream());
    }));
}

/// Stands in for drivers that PoCL is not, by replacing entries of its table.
class OpenClStandIn : public GlTest {
public:
    void SetUp() override {
        if (const std::optional<Device> found = find_opencl_device(true)) {
            device = *found;
            patch_.emplace();
        } else {
            ASSERT_TRUE(find_opencl_device(false)) << opencl_status().reason;
            GTEST_SKIP() << "OpenCL has no CPU device";
        }
    }

    Device device;

private:
    std::optional<DriverPatch> patch_;
};

TEST_F(OpenClStandIn, ADriverThatCopiesHostMemoryIsFoundOutAndStaged) {
    cl::driver().clCreateBuffer = [](cl_context in, cl_mem_flags flags, std::size_t size,
                                     void* host, cl_int* status) {
        const cl_mem_flags copying = host != nullptr ? CL_MEM_COPY_HOST_PTR : flags;
        return DriverPatch::real.clCreateBuffer(in, copying, size, host, status);
    };
    const UsersOpenCl users(device);
    for (const bool lasting : {false, true}) {
        const Buffer buffer = Buffer::create(context, 99, {.lasting_memory = lasting});
        put(buffer.map(users.stream(), Access::overwrite), pattern(99, 1));
        EXPECT_EQ(gl_get(buffer.gl_name(), 99), pattern(99, 1));
        EXPECT_EQ(buffer.route(), Route::staged);
        EXPECT_NE(buffer.route_report().reason.find("keeps a copy"), std::string::npos);
    }
    warnings.emplace();
}

/// cl_khr_gl_sharing for buffers, by copies at each acquire and release.
struct FakeGlSharing {
    static inline std::map<cl_mem, GLuint> names;
    static inline std::vector<cl_uint> calls;  ///< How many objects each handed over.

    template <bool ToGl>
    static cl_int hand_over(cl_command_queue handle, cl_uint count, const cl_mem* objects,
                            cl_uint /*waits*/, const cl_event* /*events*/, cl_event* /*event*/) {
        const core::Queue queue = core::Queue::of_any(handle);
        calls.push_back(count);
        for (cl_mem object : std::span(objects, count)) {
            Bytes bytes = gl_get(names.at(object), 64);
            if (ToGl) {
                cl::read(queue, bytes.data(), object, 64);
                gl_put(names.at(object), bytes);
            } else {
                cl::write(queue, object, bytes.data(), 64);
            }
        }
        return CL_SUCCESS;
    }

    static void install() {
        calls.clear();
        cl::driver().clGetDeviceInfo = [](cl_device_id device, cl_device_info name,
                                          std::size_t size, void* value, std::size_t* needed) {
            if (name != CL_DEVICE_EXTENSIONS) {
                return DriverPatch::real.clGetDeviceInfo(device, name, size, value, needed);
            }
            constexpr std::string_view list = "cl_khr_gl_sharing";
            value != nullptr ? list.copy(static_cast<char*>(value), size) : * needed = list.size();
            return CL_SUCCESS;
        };
        cl::driver().clCreateFromGLBuffer = [](cl_context in, cl_mem_flags flags, GLuint name,
                                               cl_int* status) {
            cl_mem object = cl::driver().clCreateBuffer(in, flags, 64, nullptr, status);
            names[object] = name;
            return object;
        };
        cl::driver().clEnqueueAcquireGLObjects = hand_over<false>;
        cl::driver().clEnqueueReleaseGLObjects = hand_over<true>;
    }
};

TEST_F(OpenClStandIn, GlSharingNeedsTheExtensionAndItsContextAndCrossesAsABatch) {
    const auto refusal = [&](const UsersOpenCl& users) {
        return check_route(context, users.stream(), Route::registered).value_or(Refusal{}).reason;
    };
    EXPECT_EQ(refusal(UsersOpenCl(device, {.shares_with = &context})),
              "the OpenCL device lacks cl_khr_gl_sharing");
    FakeGlSharing::install();
    EXPECT_NE(refusal(UsersOpenCl(device)).find("not made to share"), std::string::npos);

    const UsersOpenCl users(device, {.shares_with = &context});
    const UsersBuffer first(pattern(64, 1));
    const UsersBuffer second(pattern(64, 2));
    Batch batch;
    for (const GLuint name : {first.name, second.name}) {
        batch.add(Buffer::adopt(context, name, {.route = Route::registered}), Access::write);
    }
    BatchMapping mapping = batch.map(users.stream());
    put(mapping.buffer(0), get(mapping.buffer(1)));
    mapping.unmap();
    EXPECT_EQ(gl_get(first.name, 64), pattern(64, 2));
    EXPECT_EQ(FakeGlSharing::calls, (std::vector<cl_uint>{2, 2}));
}

}  // namespace
}  // namespace lightwell::test
