// Figures beside a user's own CUDA streams and contexts.

#include <thread>

#include <lightwell/lightwell.hpp>

#include "core/cuda/driver.hpp"
#include "core/shared_library.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"
#include "view/busy_kernels.hpp"

namespace lightwell {
namespace {

using test::Picture;

/// Shows the value n, from 0 to 255, as the colour (n, 0, 0).
ImageOptions numbering(bool copy) {
    std::vector<Color> colors(256);
    for (std::size_t number = 0; number < colors.size(); ++number) {
        colors[number].red = static_cast<std::uint8_t>(number);
    }
    return {.colormap = Colormap(colors), .vmin = 0, .vmax = 256, .copy = copy};
}

testing::AssertionResult shows_only(const Picture& picture, int number) {
    if (picture.count({static_cast<std::uint8_t>(number), 0, 0}) == std::ssize(picture.pixels)) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "frame " << number << " shows " << +picture.at(0, 0).red;
}

class CudaStreams : public test::CudaTest {
protected:
    static constexpr std::int64_t side = 1500;

    void SetUp() override {
        CudaTest::SetUp();
        if (IsSkipped() || HasFailure()) {
            return;
        }
        field_ = Array(DType::float32, {side, side}, Device::cuda());
        for (cudaStream_t& stream : streams_) {
            ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
        }
    }
    void TearDown() override {
        if (field_) {
            EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
            for (cudaStream_t stream : streams_) {
                EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
            }
        }
    }

    [[nodiscard]] ArrayView field_on(cudaStream_t stream) const {
        return {field_->data(), DType::float32, {side, side}, {}, stream};
    }
    void write(cudaStream_t stream, int number) const {
        test::fill(stream, field_->data(), side * side, static_cast<float>(number));
    }
    void write_late(cudaStream_t stream, int number) const {
        test::dawdle(stream, 2000);
        write(stream, number);
    }

    std::optional<Array> field_;
    std::array<cudaStream_t, 2> streams_{};
};

TEST_F(CudaStreams, SavingWarnsOfClippedColoursHoweverLateTheGpuIs) {
    const ArrayView photo{field_->data(), DType::float32, {40, 50, 3}, {}, streams_[0]};
    const std::string path = testing::TempDir() + "lightwell-clipped.png";
    const test::CapturedWarnings warnings;
    Figure figure;
    write(streams_[0], 1);
    figure.image(photo, {.copy = false});
    figure.save(path);
    EXPECT_TRUE(warnings.messages().empty());
    test::dawdle(streams_[0], 50'000);
    write(streams_[0], 200);
    figure.save(path);
    EXPECT_EQ(warnings.messages().size(), 1);
    std::filesystem::remove(path);
}

TEST_F(CudaStreams, EachFrameComesAfterItsProducerAndBeforeTheNextWrite) {
    for (const bool copy : {true, false}) {
        Figure figure({.size = Size{257, 63}, .bare = true});
        Image image = figure.image(field_on(streams_[0]), numbering(copy));
        Offscreen offscreen(figure);
        const Array target(DType::uint8, {63, 257, 4}, Device::cuda());
        for (int number = 1; number < 30; ++number) {
            write_late(streams_[0], number);
            image.update(field_on(streams_[0]));
            offscreen.present();
            const Array frame = figure.render();
            test::dawdle(target.stream().cuda_handle(), 1000);
            figure.render(target.view());
            write(streams_[0], 255);
            ASSERT_TRUE(shows_only(offscreen.read(), number));
            ASSERT_TRUE(shows_only(frame, number));
            ASSERT_TRUE(shows_only(target, number));
        }
    }
}

TEST_F(CudaStreams, AViewerKeepsUpWithAStreamThatIsFarBehindItsHost) {
    Figure figure({.size = Size{257, 63}, .bare = true});
    write(streams_[0], 0);
    Image image = figure.image(field_on(streams_[0]), numbering(true));
    const Viewer viewer(figure, {.headless = true});
    const Counters before = counters();
    for (int number = 1; number <= 200; ++number) {
        write_late(streams_[0], number);
        image.update(field_on(streams_[0]));
        write(streams_[0], 255);
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    EXPECT_EQ((counters() - before).host_waits, 0);
    ASSERT_EQ(cudaStreamSynchronize(streams_[0]), cudaSuccess);
    EXPECT_TRUE(shows_only(viewer.read(), 200));
    EXPECT_GT(viewer.frames(), 2);
}

TEST_F(CudaStreams, ALoanOnAThreadsOwnStreamIsInOrderForAViewer) {
    Figure figure({.size = Size{257, 63}, .bare = true});
    Image image = figure.image(field_on(cudaStreamPerThread), numbering(false));
    const Viewer viewer(figure, {.headless = true});
    for (int number = 1; number < 10; ++number) {
        test::dawdle(cudaStreamPerThread, 20000);
        write(cudaStreamPerThread, number);
        image.update(field_on(cudaStreamPerThread));
        ASSERT_TRUE(shows_only(viewer.read(), number));
    }
}

TEST_F(CudaStreams, AViewerDoesNotSpoilAGraphCapture) {
    Figure figure({.size = Size{257, 63}, .bare = true});
    Image image = figure.image(field_on(streams_[0]), numbering(true));
    const Viewer viewer(figure, {.headless = true});
    test::dawdle(streams_[0], 20000);
    write(streams_[0], 5);
    image.update(field_on(streams_[0]));

    ASSERT_EQ(cudaStreamBeginCapture(streams_[1], cudaStreamCaptureModeGlobal), cudaSuccess);
    write(streams_[1], 6);
    EXPECT_TRUE(test::fails_with(ErrorKind::misuse, "captured",
                                 [&] { image.update(field_on(streams_[1])); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamEndCapture(streams_[1], &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
    EXPECT_TRUE(shows_only(viewer.read(), 5));
}

TEST_F(CudaStreams, NamingTheWrongStreamDoesShowStaleFrames) {
    Figure figure({.size = Size{257, 63}, .bare = true});
    figure.image(field_on(streams_[1]), numbering(false));
    int stale = 0;
    for (int number = 1; number < 30; ++number) {
        write_late(streams_[0], number);
        stale += shows_only(figure.render(), number) ? 0 : 1;
    }
    EXPECT_GT(stale, 0) << "the producer is not slow enough for the test above to prove anything";
}

TEST_F(CudaStreams, ASnapshotOutlivesItsArrayAndStream) {
    Figure figure({.size = Size{40, 30}, .bare = true});
    cudaStream_t stream = nullptr;
    void* data = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    ASSERT_EQ(cudaMallocAsync(&data, side * side * 4, stream), cudaSuccess);
    test::dawdle(stream, 5000);
    test::fill(stream, data, side * side, 7);
    figure.image({data, DType::float32, {side, side}, {}, stream}, numbering(true));
    ASSERT_EQ(cudaFreeAsync(data, stream), cudaSuccess);
    ASSERT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    EXPECT_TRUE(shows_only(figure.render(), 7));
}

TEST_F(CudaStreams, AnArrayFromAnotherContextIsDrawnThere) {
    const auto library = core::SharedLibrary::open("libcuda.so.1");
    CUresult (*create)(CUcontext*, unsigned, CUdevice) = nullptr;
    CUresult (*destroy)(CUcontext) = nullptr;
    ASSERT_TRUE(library.load("cuCtxCreate_v2", create) && library.load("cuCtxDestroy_v2", destroy));
    const auto& driver = core::cuda::driver();
    CUcontext before = nullptr;
    CUcontext foreign = nullptr;
    void* data = nullptr;
    ASSERT_EQ(driver.cuCtxGetCurrent(&before), CUDA_SUCCESS);
    ASSERT_EQ(create(&foreign, 0, 0), CUDA_SUCCESS);
    ASSERT_EQ(cudaMalloc(&data, 600 * 4), cudaSuccess);
    test::fill(nullptr, data, 600, 9);
    ASSERT_EQ(driver.cuCtxPopCurrent(&foreign), CUDA_SUCCESS);

    const test::CapturedWarnings warnings;
    {
        Figure figure({.size = Size{7, 5}, .bare = true});
        figure.image({data, DType::float32, {20, 30}, {}, Stream::cuda()}, numbering(true));
        EXPECT_TRUE(shows_only(figure.render(), 9));
        {
            Offscreen offscreen(figure);
            offscreen.present();
            EXPECT_TRUE(shows_only(offscreen.read(), 9));
        }
        CUcontext after = nullptr;
        ASSERT_EQ(driver.cuCtxGetCurrent(&after), CUDA_SUCCESS);
        EXPECT_EQ(after, before);
        ASSERT_EQ(destroy(foreign), CUDA_SUCCESS);
    }
    EXPECT_TRUE(warnings.messages().empty());
}

TEST_F(CudaStreams, TwoContextsInOneFigureAreAnErrorThatAViewerOutlives) {
    const auto library = core::SharedLibrary::open("libcuda.so.1");
    CUresult (*create)(CUcontext*, unsigned, CUdevice) = nullptr;
    CUresult (*destroy)(CUcontext) = nullptr;
    ASSERT_TRUE(library.load("cuCtxCreate_v2", create) && library.load("cuCtxDestroy_v2", destroy));
    CUcontext foreign = nullptr;
    void* data = nullptr;
    ASSERT_EQ(create(&foreign, 0, 0), CUDA_SUCCESS);
    ASSERT_EQ(cudaMalloc(&data, 600 * 4), cudaSuccess);
    test::fill(nullptr, data, 600, 9);
    ASSERT_EQ(core::cuda::driver().cuCtxPopCurrent(&foreign), CUDA_SUCCESS);
    const ArrayView elsewhere{data, DType::float32, {20, 30}, {}, Stream::cuda()};

    const test::CapturedWarnings warnings;
    {
        Figure figure({.size = Size{7, 5}, .bare = true});
        write(streams_[0], 4);
        figure.image(field_on(streams_[0]), numbering(true));
        Image top = figure.image(field_on(streams_[0]), numbering(true));
        const Viewer viewer(figure, {.headless = true});
        const auto is_refused = [](const auto& call) {
            return test::fails_with(ErrorKind::invalid_argument, "one CUDA context", call);
        };
        EXPECT_TRUE(is_refused([&] { figure.image(elsewhere); }));
        EXPECT_TRUE(is_refused([&] {
            figure.arrows(elsewhere, {field_->data(), DType::float32, {20, 30}, {}, streams_[0]});
        }));
        top.update(elsewhere);
        EXPECT_TRUE(is_refused([&] { (void)figure.render(); }));
        EXPECT_TRUE(is_refused([&] { (void)viewer.read(); }));
        EXPECT_TRUE(viewer.is_open());
        write(streams_[0], 6);
        top.update(field_on(streams_[0]));
        EXPECT_TRUE(shows_only(viewer.read(), 6));
    }
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    ASSERT_EQ(destroy(foreign), CUDA_SUCCESS);
}

TEST_F(CudaStreams, MoreThanFourBillionElementsAreAllRead) {
    constexpr std::int64_t rows = 70001;
    constexpr std::int64_t columns = 65537;
    const Array huge(DType::uint8, {rows, columns}, Device::cuda());
    auto* bytes = static_cast<std::uint8_t*>(huge.data());
    ASSERT_EQ(cudaMemset(bytes, 3, rows * columns), cudaSuccess);
    ASSERT_EQ(cudaMemset(bytes + rows * columns - 1, 200, 1), cudaSuccess);
    ImageOptions options = numbering(false);
    options.reduction = Reduction::max;
    for (const Dims& shape :
         {Dims{rows, columns}, Dims{1, rows * columns}, Dims{rows * columns, 1}}) {
        Figure figure({.size = Size{shape[1] > 1 ? 100 : 1, shape[0] > 1 ? 90 : 1}, .bare = true});
        figure.image({bytes, DType::uint8, shape, {}, huge.stream()}, options);
        const Picture picture = figure.render();
        EXPECT_EQ(picture.pixels.back().red, 200);
        EXPECT_EQ(picture.count({3, 0, 0}), std::ssize(picture.pixels) - 1);
    }
}

}  // namespace
}  // namespace lightwell
