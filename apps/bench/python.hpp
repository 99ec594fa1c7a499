#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report.hpp"

namespace bench {

/// Runs a baseline of baselines.py for each size. If it fails, as it does without its packages,
/// the times are empty and the report says why.
[[nodiscard]] std::vector<std::optional<double>> python_times(const std::string& python,
                                                              const std::string& baseline,
                                                              const std::vector<int>& sizes,
                                                              Report& report);

}  // namespace bench
