#pragma once

#include "io/archive.hpp"
#include "io/input_file.hpp"
#include "io/safetensors_header.hpp"

namespace lightwell::io {

/// The tensors of a .safetensors file, which must outlive this.
class SafetensorsArchive final : public Archive {
public:
    /// Throws `bad_file`, `too_large` or `io`, also for a file with no tensor.
    explicit SafetensorsArchive(const InputFile& file);

    [[nodiscard]] const std::vector<std::string>& keys() const override { return header_.keys; }
    [[nodiscard]] bool contains(std::string_view key) const override {
        return header_.entries.contains(key);
    }
    [[nodiscard]] OpenArray open(std::string_view key) const override;

private:
    const InputFile& file_;
    SafetensorsHeader header_;
};

}  // namespace lightwell::io
