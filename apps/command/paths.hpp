#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace lightwell::command {

struct ArrayLocation {
    std::filesystem::path path;
    std::optional<std::string> key{};
};

/// Splits FILE[:KEY]. Either part may hold colons: the file is the longest start that exists.
[[nodiscard]] ArrayLocation locate_array(const std::string& argument);

/// Throws if what `option` would write is the input.
void check_not_input(const std::string& option, const std::filesystem::path& output,
                     const std::filesystem::path& input);

/// Throws unless `writer` can put a PNG at `output`, which must be named like one.
void check_png_name(const std::string& writer, const std::filesystem::path& output);

/// Throws unless a PNG can go to `output`, and would replace nothing but another PNG.
void check_png_output(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace lightwell::command
