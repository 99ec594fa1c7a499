#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include <lightwell/core/file_descriptor.hpp>

namespace lightwell::io {

/// A file that appears whole on `commit`, or not at all: bytes go to a temporary file beside the
/// target, which then takes its name. A pipe, a device or an open descriptor such as /dev/stdout
/// cannot be replaced, and is written in place. Every failure throws `io`.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::byte> bytes);
    /// Waits until the bytes are on the disk.
    void commit();

private:
    void create_temporary(mode_t mode);
    void name_temporary();

    std::filesystem::path path_;       ///< As the user spelled it, for messages.
    std::filesystem::path target_;     ///< What the symbolic links lead to; empty if in place.
    std::filesystem::path temporary_;  ///< Empty when there is nothing to remove.
    FileDescriptor descriptor_;
};

}  // namespace lightwell::io
