#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include <lightwell/core/file_descriptor.hpp>

#include "io/npy_stream.hpp"

namespace lightwell::io {

/// A regular file that is open for reading, so that its size is known and stays with its bytes.
class InputFile {
public:
    /// Throws `io`, with the cause alone. It does not wait on a pipe.
    explicit InputFile(const std::filesystem::path& path);

    [[nodiscard]] std::int64_t size() const { return size_; }
    /// Reads from the first byte on. It must not outlive this file.
    [[nodiscard]] std::unique_ptr<NpyStream> from_start() const;
    /// A second owner of the open file.
    [[nodiscard]] FileDescriptor duplicate() const;

private:
    FileDescriptor descriptor_;
    std::int64_t size_ = 0;
};

}  // namespace lightwell::io
