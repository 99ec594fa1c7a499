#include "core/cuda/fitness.hpp"

#include <string>

#include <gtest/gtest.h>

namespace lightwell::core::cuda {
namespace {

constexpr Build wheel_build{12090, "70-real 75-real 80-real 90 100-real 120-real"};

testing::AssertionResult says(const std::string& message, const char* cause, const char* remedy) {
    const std::size_t split = message.find("; ");
    if (message.find(cause) < split && message.find(remedy, split) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the message is '" << message << "'";
}

TEST(Fitness, MachineCodeServesLaterMinorVersionsAndPtxAllLaterGpus) {
    for (const int capability : {70, 72, 75, 80, 86, 89, 90, 100, 103, 120, 121}) {
        EXPECT_EQ(code_for(wheel_build, capability), Code::ready) << capability;
    }
    EXPECT_EQ(code_for(wheel_build, 61), Code::none);
    EXPECT_EQ(code_for(wheel_build, 110), Code::ptx);
    EXPECT_EQ(code_for(wheel_build, 130), Code::ptx);
    EXPECT_EQ(code_for({12090, "86"}, 80), Code::none);
    EXPECT_EQ(code_for({12090, "86-real"}, 90), Code::none);
    EXPECT_EQ(code_for({12090, "86-virtual"}, 86), Code::ptx);
}

TEST(Fitness, SpecialisedCodeServesOnlyItsGpuOrFamily) {
    EXPECT_EQ(code_for({12090, "100a"}, 100), Code::ready);
    EXPECT_EQ(code_for({12090, "100a"}, 103), Code::none);
    EXPECT_EQ(code_for({12090, "100f"}, 103), Code::ready);
    EXPECT_EQ(code_for({12090, "100f"}, 120), Code::none);
}

TEST(Fitness, WhatIsNotKnownIsLeftToTheLaunch) {
    EXPECT_EQ(obstacle({12090, ""}, 12000, {"T4", 75}), "");
    EXPECT_EQ(obstacle(wheel_build, 12000, {}), "");
}

TEST(Fitness, MachineCodeNeedsOnlyTheFirstDriverOfItsMajorVersion) {
    EXPECT_EQ(obstacle(wheel_build, 12000, {"T4", 75}), "");
    EXPECT_EQ(obstacle(wheel_build, 13000, {"T4", 75}), "");
    EXPECT_TRUE(says(obstacle(wheel_build, 11080, {"T4", 75}), "driver 525", "update the driver"));
    EXPECT_TRUE(says(obstacle({13000, "75"}, 12020, {"T4", 75}), "driver 580", "with CUDA 12.2"));
}

TEST(Fitness, PtxNeedsTheDriverOfItsMinorVersion) {
    EXPECT_EQ(obstacle({12080, "75"}, 12080, {"A100", 80}), "");
    EXPECT_TRUE(says(obstacle({12080, "75"}, 12020, {"A100", 80}), "driver 570", "CUDAARCHS=80"));
}

TEST(Fitness, TheAdviceForAnOldGpuCanWork) {
    EXPECT_TRUE(says(obstacle({12090, "90"}, 12020, {"V100", 70}), "V100", "CUDAARCHS=70"));
    EXPECT_TRUE(says(obstacle({13000, "75"}, 12020, {"V100", 70}), "V100", "with CUDA 12,"));
    EXPECT_TRUE(says(obstacle({0, ""}, 13000, {"P100", 60}), "no build", "CUDA_VISIBLE_DEVICES"));
}

TEST(Fitness, ABuildWithoutKernelsCanUseNoGpu) {
    EXPECT_TRUE(says(obstacle({0, ""}, 13000, {"T4", 75}), "no CUDA kernels", "driver 525"));
}

}  // namespace
}  // namespace lightwell::core::cuda
