#include "report.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace bench {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

std::string describe(const Target& target) {
    if (target.most_time) {
        return fmt::format("at most {} µs", *target.most_time);
    }
    return *target.most_ratio < 1 ? fmt::format("{:g}x faster", 1 / *target.most_ratio)
                                  : fmt::format("at most {:g}x the time", *target.most_ratio);
}

std::string describe(const Baseline& baseline, double ours) {
    if (!baseline.time) {
        return fmt::format("  {:<66} {:>12}\n", baseline.name, "not run");
    }
    const double ratio = ours / *baseline.time;
    return fmt::format("  {:<66} {:>9.1f} µs   ours: {}\n", baseline.name, *baseline.time,
                       ratio < 1 ? fmt::format("{:.2f}x faster", 1 / ratio)
                                 : fmt::format("{:.2f}x the time", ratio));
}

}  // namespace

std::optional<bool> Row::meets_target() const {
    if (target.most_time) {
        return time <= *target.most_time;
    }
    if (target.most_ratio && baselines.front().time) {
        return time <= *target.most_ratio * *baselines.front().time;
    }
    return std::nullopt;
}

bool Report::misses_a_target() const {
    return std::any_of(rows.begin(), rows.end(),
                       [](const Row& row) { return !row.meets_target().value_or(true); });
}

std::string Report::as_text() const {
    std::string text;
    for (const auto& [name, value] : facts) {
        text += fmt::format("{}: {}\n", name, value);
    }
    text += "\n";
    for (const Row& row : rows) {
        text += fmt::format("{:<68} {:>9.1f} µs", row.work, row.time);
        if (row.working_bytes) {
            text += fmt::format(" {:>4} MiB", *row.working_bytes >> 20);
        }
        if (row.target.most_time || row.target.most_ratio) {
            const std::optional<bool> met = row.meets_target();
            text += fmt::format("   target {}: {}", describe(row.target),
                                met ? (*met ? "met" : "MISSED") : "not judged");
        }
        text += "\n";
        for (const Baseline& baseline : row.baselines) {
            text += describe(baseline, row.time);
        }
    }
    for (const std::string& reason : skipped) {
        text += "skipped " + reason + "\n";
    }
    return text;
}

std::string Report::as_json() const {
    Json report{{"machine", Json::object()}, {"results", Json::array()}, {"skipped", skipped}};
    for (const auto& [name, value] : facts) {
        report["machine"][name] = value;
    }
    for (const Row& row : rows) {
        Json baselines = Json::array();
        for (const Baseline& baseline : row.baselines) {
            baselines.push_back(
                {{"name", baseline.name}, {"microseconds", or_null(baseline.time)}});
        }
        report["results"].push_back({{"work", row.work},
                                     {"microseconds", row.time},
                                     {"working_bytes", or_null(row.working_bytes)},
                                     {"baselines", baselines},
                                     {"target_microseconds", or_null(row.target.most_time)},
                                     {"target_ratio", or_null(row.target.most_ratio)},
                                     {"met", or_null(row.meets_target())}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace bench
