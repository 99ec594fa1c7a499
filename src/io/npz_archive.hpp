#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/archive.hpp"
#include "io/input_file.hpp"
#include "io/zip_file.hpp"

namespace lightwell::io {

/// The members of a ZIP archive that are .npy files, by their names or by their content.
class NpzArchive final : public Archive {
public:
    /// Throws `bad_file` or `io`, also for an archive with no array.
    explicit NpzArchive(const InputFile& file);

    /// The members' names, without ".npy" unless that would make one the key of another.
    [[nodiscard]] const std::vector<std::string>& keys() const override { return keys_; }
    /// As in NumPy, a member's whole name serves too.
    [[nodiscard]] bool contains(std::string_view key) const override {
        return indices_.contains(key);
    }
    [[nodiscard]] OpenArray open(std::string_view key) const override;

private:
    ZipFile zip_;
    std::vector<std::string> keys_;
    std::map<std::string, std::size_t, std::less<>> indices_;
};

}  // namespace lightwell::io
