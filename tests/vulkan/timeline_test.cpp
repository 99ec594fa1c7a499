// A timeline semaphore in CUDA: what it holds up, what it refuses, and what outlasts it.

#include <fcntl.h>

#include <atomic>
#include <thread>

#if LIGHTWELL_WITH_CUDA
#include <cuda_runtime_api.h>

#include "share/cuda/interop.hpp"
#endif

#include "core/event.hpp"
#include "core/memory.hpp"
#include "fixture.hpp"

namespace lightwell::test {
namespace {

using namespace std::chrono_literals;

class TimelineOnCuda : public VulkanOnCuda {
protected:
    /// Whether the queue's work so far is still unfinished after a while.
    [[nodiscard]] static bool is_held_up(const core::Queue& where) {
        core::Event end;
        end.record(where);
        std::this_thread::sleep_for(30ms);
        return !end.is_done();
    }

    /// So that nothing is loaded, which may wait for the GPU, while a stream is held up.
    void warm_up(const BothSides& shared) const {
        core::fill_zero(queue(), shared.bytes.data, shared.bytes.shape[0]);
        lightwell_writes(shared, random_bytes(shared.bytes.shape[0], 1));
    }
};

TEST_F(TimelineOnCuda, AWaitHoldsUpTheStreamAndNotTheHost) {
    for (const core::Queue& where : {queue(), core::Queue::on(device)}) {
        const BothTimelines both = timeline();
        EXPECT_EQ(both.ours->device(), device);
        const Counters before = counters();
        both.ours->wait(5, where.stream());
        both.ours->signal(6, where.stream());
        EXPECT_EQ(counters() - before, Counters{});
        vk->signal({both.vulkan, 4});
        EXPECT_TRUE(is_held_up(where));
        EXPECT_EQ(vk->value(both.vulkan), 4U);
        vk->signal({both.vulkan, 5});
        vk->wait({both.vulkan, 6});
        where.synchronize();
    }
}

TEST_F(TimelineOnCuda, AnotherThreadAndStreamMaySignalALowerValueLater) {
    const BothTimelines both = timeline();
    const core::OwnedQueue other(queue());
    both.ours->wait(1, stream());
    both.ours->signal(2, stream());
    std::thread([&] { EXPECT_NO_THROW(both.ours->signal(1, other.get().stream())); }).join();
    vk->wait({both.vulkan, 2});
}

TEST_F(TimelineOnCuda, ASignalThatWouldSetItBackIsRefused) {
    const BothTimelines both = timeline();
    const auto is_refused = [&](std::uint64_t value, Stream on) {
        return fails_with(ErrorKind::invalid_argument, "only rises",
                          [&] { both.ours->signal(value, on); });
    };
    EXPECT_TRUE(is_refused(0, stream()));
    both.ours->signal(7, stream());
    EXPECT_TRUE(is_refused(7, stream()));
    queue().synchronize();
    EXPECT_TRUE(is_refused(3, Stream::cuda()));
    EXPECT_EQ(vk->value(both.vulkan), 7U);
    // What a stream has waited for counts too.
    vk->signal({both.vulkan, 9});
    both.ours->wait(9, stream());
    EXPECT_TRUE(is_refused(8, stream()));
    queue().synchronize();
    EXPECT_EQ(vk->value(both.vulkan), 9U);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "needs a CUDA stream",
                           [&] { both.ours->wait(1, Stream::cpu()); }));
}

TEST_F(TimelineOnCuda, ADescriptorThatIsNotTheDriversIsRefused) {
    const FileDescriptor other(open("/dev/null", O_RDWR | O_CLOEXEC));
    (void)timeline();
    const int before = open_descriptors();
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "timeline semaphore",
                           [&] { (void)vulkan::TimelineSemaphore::open(other.get(), device); }));
    EXPECT_EQ(open_descriptors(), before);
}

TEST_F(TimelineOnCuda, QueuedWorkOutlastsTheSemaphoreTheMemoryAndTheStream) {
    constexpr std::int64_t size = 1'228'800;
    for (const bool is_import : {true, false}) {
        BothSides shared = is_import ? imported(offer(size)) : exported(size);
        const BothSides shared_too = imported(offer(size));
        warm_up(shared);
        BothTimelines both = timeline();
        {
            const core::OwnedQueue brief(queue());
            both.ours->wait(1, brief.get().stream());
            core::fill_zero(brief.get(), shared.bytes.data, size);
            both.ours->signal(2, brief.get().stream());
        }
        const Counters before = counters();
        both.ours.reset();
        shared.owner.reset();
        // Nor does anything else that comes or goes meanwhile hold up this thread's work.
        (void)timeline();
        (void)import(offer(size));
        std::this_thread::sleep_for(30ms);
        core::fill_zero(queue(), shared_too.bytes.data, size);
        EXPECT_EQ((counters() - before).host_waits, 0U);
        EXPECT_EQ(vk->value(both.vulkan), 0U);
        vk->signal({both.vulkan, 1});
        vk->wait({both.vulkan, 2});
        EXPECT_TRUE(vulkan_reads(shared) == Bytes(size));
    }
}

#if LIGHTWELL_WITH_CUDA

/// Whether it comes true within two seconds.
template <class Condition>
bool soon(const Condition& condition) {
    for (int tries = 0; tries < 400 && !condition(); ++tries) {
        std::this_thread::sleep_for(5ms);
    }
    return condition();
}

bool is_cuda_memory(const void* pointer) {
    return core::cuda::is_device_only(pointer);
}

TEST_F(TimelineOnCuda, MemoryThatHadToWaitGoesWithNoFurtherCall) {
    for (const bool is_import : {true, false}) {
        BothSides shared = is_import ? imported(offer(1000)) : exported(1000);
        const BothTimelines both = timeline();
        both.ours->wait(1, stream());
        shared.owner.reset();
        EXPECT_TRUE(is_held_up(queue()));
        EXPECT_TRUE(is_cuda_memory(shared.bytes.data));
        vk->signal({both.vulkan, 1});
        EXPECT_TRUE(soon([&] { return !is_cuda_memory(shared.bytes.data); }));
    }
}

TEST_F(TimelineOnCuda, ASemaphoreThatHadToWaitGoesWithNoFurtherCall) {
    static std::atomic<int> destroyed;
    static const auto real = share::interop().cuDestroyExternalSemaphore;
    BothTimelines both = timeline();
    both.ours->wait(1, stream());
    destroyed = 0;
    share::interop().cuDestroyExternalSemaphore = [](CUexternalSemaphore semaphore) {
        ++destroyed;
        return real(semaphore);
    };
    both.ours.reset();
    EXPECT_TRUE(is_held_up(queue()));
    EXPECT_EQ(destroyed, 0);
    vk->signal({both.vulkan, 1});
    EXPECT_TRUE(soon([&] { return destroyed == 1; }));
    share::interop().cuDestroyExternalSemaphore = real;
}

TEST_F(TimelineOnCuda, ACaptureIsRefusedAndLeftWhole) {
    const BothSides kept = imported(offer(1000));
    std::vector<std::shared_ptr<const void>> dropped{imported(offer(1000)).owner,
                                                     exported(1000).owner};
    const BothTimelines both = timeline();
    ASSERT_EQ(cudaStreamBeginCapture(queue().handle, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_EQ(cudaMemsetAsync(kept.bytes.data, 7, 1000, queue().handle), cudaSuccess);
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "graph", [&] { both.ours->wait(1, stream()); }));
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "graph", [&] { both.ours->signal(1, stream()); }));
    dropped.clear();
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamEndCapture(queue().handle, &graph), cudaSuccess);

    // Around the graph's launch they serve.
    cudaGraphExec_t launch = nullptr;
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&launch, graph, 0), cudaSuccess);
    EXPECT_EQ(cudaGraphLaunch(launch, queue().handle), cudaSuccess);
    both.ours->signal(1, stream());
    vk->wait({both.vulkan, 1});
    EXPECT_EQ(vulkan_reads(kept), Bytes(1000, 7));
    EXPECT_EQ(cudaGraphExecDestroy(launch), cudaSuccess);
    EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}

#endif

}  // namespace
}  // namespace lightwell::test
