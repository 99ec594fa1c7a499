#pragma once

#include <filesystem>
#include <string_view>

#include "io/input_file.hpp"

namespace lightwell::io {

// Each throws `bad_file`, with what the file is and, if there is one, the line of Python that shows
// it. That line ends the message.

/// For a file in none of the formats that are read.
[[noreturn]] void refuse_foreign_file(const InputFile& file);

/// For a file of torch's, given the first bytes of its pickle.
[[noreturn]] void refuse_torch_file(const std::filesystem::path& path, std::string_view pickle);
[[noreturn]] void refuse_torchscript_file(const std::filesystem::path& path);

}  // namespace lightwell::io
