#include <cuda_runtime_api.h>

#include <vector>

#include "core/array_layout.hpp"
#include "core/cuda/driver.hpp"
#include "core/event.hpp"
#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"

namespace lightwell::core {
namespace {

using test::fails_with;

class CudaQueues : public test::CudaTest {
protected:
    static auto resolving(const ArrayView& view) {
        return [view] { (void)Queue::of(checked(view)); };
    }
};

TEST_F(CudaQueues, RefuseMemoryThatIsNotWhereTheViewSays) {
    const std::vector<float> host(16);
    const Array device(DType::float32, {4, 4}, Device::cuda());
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "not in CUDA memory",
                           resolving({host.data(), DType::float32, {4, 4}, {}, Stream::cuda()})));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "names no CUDA stream",
                           resolving({device.data(), DType::float32, {4, 4}})));
    EXPECT_TRUE(fails_with(
        ErrorKind::invalid_argument, "outside its CUDA allocation",
        resolving({device.data(), DType::float32, {1 << 19, 1 << 19}, {}, Stream::cuda()})));
}

TEST_F(CudaQueues, AcceptMemoryFromAPool) {
    cudaStream_t stream = nullptr;
    void* data = nullptr;
    ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
    ASSERT_EQ(cudaMallocAsync(&data, 64, stream), cudaSuccess);
    const Queue queue = Queue::of(checked({data, DType::float32, {4, 4}, {}, stream}));
    EXPECT_EQ(queue.device, Device::cuda());
    EXPECT_EQ(queue.handle, stream);
    EXPECT_EQ(Queue::of(checked({data, DType::float32, {4, 4}, {}, Stream::cuda()})),
              Queue::on(Device::cuda()));
    EXPECT_EQ(cudaFreeAsync(data, stream), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST_F(CudaQueues, OutliveADeviceResetQuietly) {
    const test::CapturedWarnings warnings;
    {
        const Array array(DType::float32, {4, 4}, Device::cuda());
        const OwnedQueue queue(Queue::on(Device::cuda()));
        Event event;
        event.record(queue.get());
        ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
        ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
        EXPECT_NO_THROW((void)Array(DType::float32, {4, 4}, Device::cuda()));
        EXPECT_NO_THROW(event.order_before(Queue::on(Device::cuda())));
        EXPECT_NO_THROW(event.order_before(Queue{}));
        EXPECT_TRUE(fails_with(ErrorKind::misuse, "destroyed or reset",
                               [&] { (void)array.to(Device::cpu()); }));
    }
    EXPECT_TRUE(warnings.messages().empty());
}

}  // namespace
}  // namespace lightwell::core
