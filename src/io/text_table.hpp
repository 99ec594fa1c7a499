#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace lightwell::io {

/// How a CSV file, or the like, lays out its numbers.
struct TextTable {
    char separator = ',';  ///< A space stands for any run of them.
    bool has_decimal_commas = false;
    std::size_t heading_lines = 0;  ///< Titles, comments and the columns' names.
    /// The columns with no number in them, and an index such as pandas writes.
    std::vector<std::size_t> label_columns{};
    bool is_ascii = true;
};

/// Empty unless `start`, which may be the whole of a file, is text with rows of numbers.
[[nodiscard]] std::optional<TextTable> find_table(std::string_view start, bool is_whole);

}  // namespace lightwell::io
