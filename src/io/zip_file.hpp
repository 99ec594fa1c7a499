#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/input_file.hpp"

struct zip;

namespace lightwell::io {

/// A ZIP archive's members. Its errors give the cause, and the caller adds the name.
class ZipFile {
public:
    /// Throws `bad_file` or `io`.
    explicit ZipFile(const InputFile& file);

    /// By the members' indices. A name may be there more than once.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// The result must not outlive this. Reading the member's last byte checks its CRC.
    [[nodiscard]] std::unique_ptr<InputStream> open(std::size_t index) const;

    /// Up to `count` of a member's first bytes, or nothing if it cannot be read. It is for one look
    /// at each member, so that the time stays in proportion to the file.
    [[nodiscard]] std::optional<std::string> peek(std::size_t index, std::int64_t count);

private:
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::int64_t file_size_;
    std::uint64_t unseen_bytes_;
    std::vector<std::string> names_;
};

}  // namespace lightwell::io
