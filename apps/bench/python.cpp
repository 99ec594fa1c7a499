#include "python.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <sstream>
#include <system_error>

namespace bench {
namespace {

constexpr const char* script =
#include "baselines.inc"
    ;

/// The last line that a program prints, on either stream, or why it did not start.
std::string last_line_of(std::vector<std::string> arguments) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        pointers[index] = arguments[index].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    std::string output;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = read(ends[0], chunk.data(), chunk.size())) > 0;) {
        output.append(chunk.data(), count);
    }
    close(ends[0]);
    if (error != 0) {
        return arguments[0] + ": " + std::generic_category().message(error);
    }
    waitpid(child, nullptr, 0);
    output.erase(output.find_last_not_of('\n') + 1);
    return output.substr(output.rfind('\n') + 1);
}

}  // namespace

std::vector<std::optional<double>> python_times(const std::string& python,
                                                const std::string& baseline,
                                                const std::vector<int>& sizes, Report& report) {
    std::vector<std::string> arguments{python, "-c", script, baseline};
    for (const int size : sizes) {
        arguments.push_back(std::to_string(size));
    }
    const std::string line = last_line_of(arguments);
    std::istringstream numbers(line);
    std::vector<std::optional<double>> times;
    for (double time = 0; numbers >> time;) {
        times.emplace_back(time);
    }
    if (times.size() != sizes.size()) {
        report.skipped.push_back("the " + baseline + " baseline: " + line);
        times.assign(sizes.size(), std::nullopt);
    }
    return times;
}

}  // namespace bench
