#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/errors.hpp"

namespace lightwell::share {

/// Throws `out_of_memory` or `io`, "cannot <action>: <reason>".
[[noreturn]] void fail_system(std::string_view action, int number = errno);

[[nodiscard]] std::int64_t page_size();

/// Zeroed host memory, and a spare page after it.
class Pages {
public:
    /// Throws `out_of_memory`.
    explicit Pages(std::int64_t bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    [[nodiscard]] std::byte* data() const { return data_; }

    /// Puts a file's first bytes in the place of the memory. Returns false, with `errno` set, if
    /// the file cannot be mapped.
    [[nodiscard]] bool show(int descriptor, std::int64_t bytes);

private:
    std::size_t length_;
    std::byte* data_;
};

}  // namespace lightwell::share
