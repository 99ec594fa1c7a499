#include <algorithm>
#include <cstdio>
#include <thread>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <lightwell/lightwell.hpp>

#include "groups.hpp"
#include "processes.hpp"

namespace {

namespace lw = lightwell;

struct Group {
    std::string name;
    void (*run)(const bench::Settings&, bench::Report&);  ///< Null in a build without its kernels.
};

#if LIGHTWELL_WITH_CUDA
#define IF_CUDA(function) function
#else
#define IF_CUDA(function) nullptr
#endif

const std::vector<Group> groups{
    {"cuda", IF_CUDA(bench::cuda_frames)},    {"gl", IF_CUDA(bench::gl_frames)},
    {"share", IF_CUDA(bench::sharing)},       {"opencl", bench::opencl},
    {"processes", IF_CUDA(bench::processes)}, {"points", IF_CUDA(bench::cuda_points)},
    {"lines", IF_CUDA(bench::cuda_lines)},    {"cpu", bench::cpu_frames},
    {"cpu-points", bench::cpu_points},        {"vulkan", IF_CUDA(bench::vulkan)},
};

void run(const Group& group, const bench::Settings& settings, bench::Report& report) {
    try {
        if (group.run == nullptr) {
            throw lw::Error(lw::ErrorKind::unavailable, lw::cuda_status().reason);
        }
        group.run(settings, report);
    } catch (const lw::Error& error) {
        if (error.kind() != lw::ErrorKind::unavailable &&
            error.kind() != lw::ErrorKind::out_of_memory) {
            throw;
        }
        report.skipped.push_back(fmt::format("the {} group: {}", group.name, error.what()));
    }
}

}  // namespace

int main(int argc, char** argv) try {
#if LIGHTWELL_WITH_CUDA
    if (argc == 3 && std::string_view(argv[1]) == bench::sender_option) {
        bench::send_frames(argv[2]);
        return 0;
    }
#endif
    std::vector<std::string> names(groups.size());
    std::transform(groups.begin(), groups.end(), names.begin(),
                   [](const Group& group) { return group.name; });
    std::vector<std::string> chosen = names;
    bench::Settings settings;
    bool json = false;
    bool check = false;
    CLI::App app("Times Lightwell beside what a careful user would write", "lightwell-bench");
    app.add_option("groups", chosen, "What to time (default: all)")->check(CLI::IsMember(names));
    app.add_option("--python", settings.python,
                   "The Python that has torch, matplotlib and Datashader");
    app.add_flag("--json", json, "Print one JSON object");
    app.add_flag("--check", check, "Exit with 2 if a target is missed");
    CLI11_PARSE(app, argc, argv);

    bench::Report report;
    report.facts.emplace_back("lightwell", lw::version());
    report.facts.emplace_back("cpu",
                              fmt::format("{}, {} threads", lw::device_name(lw::Device::cpu()),
                                          std::thread::hardware_concurrency()));
    if (lw::cuda_status().device_count > 0) {
        report.facts.emplace_back("gpu", lw::device_name(lw::Device::cuda()));
    }
    for (const Group& group : groups) {
        if (std::find(chosen.begin(), chosen.end(), group.name) != chosen.end()) {
            run(group, settings, report);
        }
    }
    fmt::print("{}", json ? report.as_json() : report.as_text());
    return check && report.misses_a_target() ? 2 : 0;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "lightwell-bench: %s\n", error.what());
    return 1;
}
