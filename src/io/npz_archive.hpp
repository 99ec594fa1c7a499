#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

struct zip;

namespace lightwell::io {

/// The .npy members of a ZIP archive. Its errors give the cause, and the caller adds the name.
class NpzArchive {
public:
    /// Throws `bad_file` or `io`, also for an archive with no array.
    explicit NpzArchive(const InputFile& file);

    [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
    [[nodiscard]] bool contains(std::string_view key) const { return indices_.contains(key); }

    /// `key` must be in the archive, and the result must not outlive it. Reading the member's last
    /// byte checks its CRC.
    [[nodiscard]] std::unique_ptr<NpyStream> open(std::string_view key) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::int64_t file_size_;
    std::vector<std::string> keys_;
    std::map<std::string, std::uint64_t, std::less<>> indices_;
};

}  // namespace lightwell::io
