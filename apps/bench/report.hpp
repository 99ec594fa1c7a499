#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// Times are in microseconds.
struct Baseline {
    std::string name;
    std::optional<double> time;  ///< Empty if it could not run.
};

struct Target {
    std::optional<double> most_time{};
    std::optional<double> most_ratio{};  ///< Of our time to the first baseline's.
};

struct Row {
    std::string work;
    double time = 0;
    std::vector<Baseline> baselines{};
    Target target{};
    std::optional<std::int64_t> working_bytes{};

    /// Empty with no target, or without the baseline that it needs.
    [[nodiscard]] std::optional<bool> meets_target() const;
};

struct Report {
    std::vector<std::pair<std::string, std::string>> facts;
    std::vector<Row> rows;
    std::vector<std::string> skipped;  ///< Each says what, and why.

    [[nodiscard]] bool misses_a_target() const;
    [[nodiscard]] std::string as_text() const;
    [[nodiscard]] std::string as_json() const;
};

}  // namespace bench
