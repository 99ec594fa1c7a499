#include "paths.hpp"

#include <strings.h>

#include <lightwell/core/error.hpp>
#include <lightwell/io/output.hpp>

namespace lightwell::command {
namespace {

namespace fs = std::filesystem;

/// Whether the path stands for a stream, which has no reason to end in .png.
bool names_a_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored) || path == "/dev/stdout" ||
           fs::equivalent(path.parent_path(), "/proc/self/fd", ignored);
}

}  // namespace

ArrayLocation locate_array(const std::string& argument) {
    std::error_code ignored;
    if (fs::exists(argument, ignored)) {
        return {argument};
    }
    for (std::size_t colon = argument.size(); colon-- > 0;) {
        if (argument[colon] == ':' && fs::is_regular_file(argument.substr(0, colon), ignored)) {
            return {argument.substr(0, colon), argument.substr(colon + 1)};
        }
    }
    return {argument};
}

void check_not_input(const std::string& option, const fs::path& output, const fs::path& input) {
    std::error_code ignored;
    if (fs::equivalent(output, input, ignored)) {
        throw Error(ErrorKind::invalid_argument,
                    option + " '" + output.native() + "' is the input file");
    }
}

void check_png_output(const fs::path& output, const fs::path& input) {
    check_not_input("--out", output, input);
    check_png_name("--out", output);
}

void check_png_name(const std::string& writer, const fs::path& output) {
    if (strcasecmp(output.extension().c_str(), ".png") != 0 && !names_a_stream(output)) {
        throw Error(ErrorKind::invalid_argument,
                    writer + " writes a PNG, and '" + output.native() + "' does not end in .png");
    }
    check_writable(output);
}

}  // namespace lightwell::command
