#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include <lightwell/core/file_descriptor.hpp>

#include "io/input_stream.hpp"

namespace lightwell::io {

/// A regular file that is open for reading, so that its size is known and stays with its bytes.
class InputFile {
public:
    /// Throws `io`, with the cause alone. It does not wait on a pipe.
    explicit InputFile(const std::filesystem::path& path);

    [[nodiscard]] std::int64_t size() const { return size_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Reads from `offset` on, which is within the size. It must not outlive this file.
    [[nodiscard]] std::unique_ptr<InputStream> from(std::int64_t offset) const;
    /// Up to `count` of its first bytes.
    [[nodiscard]] std::string start(std::int64_t count) const;
    /// A second owner of the open file.
    [[nodiscard]] FileDescriptor duplicate() const;

private:
    std::filesystem::path path_;
    FileDescriptor descriptor_;
    std::int64_t size_ = 0;
};

}  // namespace lightwell::io
