#include "support/devices.hpp"

#include <cstdlib>

namespace lightwell::test {
namespace {

void need_cuda() {
    if (cuda_status().device_count == 0) {
        skip_for_lack_of_gpu(cuda_status().reason);
    }
}

}  // namespace

void skip_for_lack_of_gpu(const std::string& reason) {
    const char* required = std::getenv("LIGHTWELL_REQUIRE_GPU");
    if (required != nullptr && std::string(required) == "1") {
        FAIL() << "LIGHTWELL_REQUIRE_GPU is set, but " << reason;
    }
    GTEST_SKIP() << "needs a GPU: " << reason;
}

void CudaTest::SetUp() {
    need_cuda();
}

void DeviceTest::SetUp() {
    if (on_cuda()) {
        need_cuda();
    }
}

std::string device_test_name(const testing::TestParamInfo<Device>& info) {
    return info.param.kind == DeviceKind::cuda ? "cuda" : "cpu";
}

}  // namespace lightwell::test
