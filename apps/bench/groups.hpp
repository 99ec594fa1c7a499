#pragma once

#include <string>

#include "report.hpp"

namespace bench {

struct Settings {
    std::string python = "python3";
};

// Each group adds its rows to the report. It throws `unavailable` on a machine that cannot run it.
void cpu_frames(const Settings& settings, Report& report);
void cpu_points(const Settings& settings, Report& report);
void cuda_points(const Settings& settings, Report& report);
void cuda_lines(const Settings& settings, Report& report);
void cuda_frames(const Settings& settings, Report& report);
void gl_frames(const Settings& settings, Report& report);
void opencl(const Settings& settings, Report& report);
void sharing(const Settings& settings, Report& report);
void vulkan(const Settings& settings, Report& report);

}  // namespace bench
