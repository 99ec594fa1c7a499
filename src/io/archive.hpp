#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/stored_array.hpp"

namespace lightwell::io {

/// A file of arrays with keys. Its errors give the cause, and the caller adds the name.
class Archive {
public:
    Archive() = default;
    virtual ~Archive() = default;
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;

    /// One for each array, in the file's order. Never empty.
    [[nodiscard]] virtual const std::vector<std::string>& keys() const = 0;
    [[nodiscard]] virtual bool contains(std::string_view key) const = 0;

    /// The archive must contain `key`, and outlive the result.
    [[nodiscard]] virtual OpenArray open(std::string_view key) const = 0;
};

}  // namespace lightwell::io
