#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lightwell/core/file_descriptor.hpp>

namespace lightwell::io {

/// Where PATH has the program.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

/// A program that reads what we write. No shell is involved. It has a session of its own, so that
/// it outlives Ctrl-C and finishes its work.
class ChildProcess {
public:
    /// The first argument is the program's path. Throws `unavailable`.
    explicit ChildProcess(std::vector<std::string> arguments);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Returns false if the program has stopped reading.
    [[nodiscard]] bool write(std::span<const std::byte> bytes);

    /// Ends its input and waits for it. Returns how it failed; empty if it did not.
    [[nodiscard]] std::string finish();

    /// The start of what it has printed.
    [[nodiscard]] std::string printed() const;

private:
    [[nodiscard]] int end_and_wait() noexcept;

    FileDescriptor input_;
    FileDescriptor output_;
    pid_t process_ = 0;
};

}  // namespace lightwell::io
