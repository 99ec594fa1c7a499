#pragma once

#include <cstdio>
#include <string_view>

namespace lightwell::command {

/// Prints one line on stderr, whatever control characters the user's words brought into it.
inline void report(std::string_view message) noexcept {
    (void)std::fputs("lightwell: ", stderr);
    for (const char character : message) {
        const auto byte = static_cast<unsigned char>(character);
        (void)std::fprintf(stderr, byte < 0x20 || byte == 0x7F ? "\\x%02x" : "%c", byte);
    }
    (void)std::fputc('\n', stderr);
}

}  // namespace lightwell::command
