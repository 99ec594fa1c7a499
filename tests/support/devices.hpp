#pragma once

#include <ostream>
#include <string>

#include <gtest/gtest.h>

#include <lightwell/core/device.hpp>

namespace lightwell {

inline void PrintTo(Device device, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << to_string(device);
}

namespace test {

/// Skips the current test, saying why. With LIGHTWELL_REQUIRE_GPU=1 it fails the test instead, so
/// that a run on a GPU cannot pass by skipping.
void skip_for_lack_of_gpu(const std::string& reason);

/// A test that needs CUDA.
class CudaTest : public testing::Test {
protected:
    void SetUp() override;
};

/// A test that runs on each device. Derive a suite and name it in `LIGHTWELL_ON_EACH_DEVICE`.
class DeviceTest : public testing::TestWithParam<Device> {
protected:
    void SetUp() override;
    [[nodiscard]] static Device device() { return GetParam(); }
    [[nodiscard]] static bool on_cuda() { return device().kind == DeviceKind::cuda; }
};

[[nodiscard]] std::string device_test_name(const testing::TestParamInfo<Device>& info);

}  // namespace test
}  // namespace lightwell

#define LIGHTWELL_ON_EACH_DEVICE(Suite)                                                            \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                              \
                             testing::Values(lightwell::Device::cpu(), lightwell::Device::cuda()), \
                             lightwell::test::device_test_name)
