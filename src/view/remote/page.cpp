#include "view/remote/page.hpp"

#include <fmt/core.h>

// The assembler takes each file in whole, as a string.
// clang-format off
#define LIGHTWELL_EMBED(name)                                                        \
    asm(".pushsection .rodata\n"                                                     \
        "lightwell_" #name "_js: .incbin \"" LIGHTWELL_PAGE_FOLDER "/" #name ".js\"\n" \
        ".byte 0\n"                                                                  \
        ".popsection\n");                                                            \
    extern "C" [[gnu::visibility("hidden")]] const char lightwell_##name##_js[]
// clang-format on

LIGHTWELL_EMBED(input);
LIGHTWELL_EMBED(screen);
LIGHTWELL_EMBED(socket);
LIGHTWELL_EMBED(tabs);
LIGHTWELL_EMBED(widget);

namespace lightwell::view {

std::string page_html(std::string_view nonce) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Lightwell</title>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="module" nonce="{}">
{}{}{}{}</script>
</html>
)",
                       nonce, +lightwell_input_js, +lightwell_screen_js, +lightwell_tabs_js,
                       +lightwell_socket_js);
}

std::string widget_module() {
    return fmt::format("{}{}{}export default {{ render: renderWidget }};\n", +lightwell_input_js,
                       +lightwell_screen_js, +lightwell_widget_js);
}

}  // namespace lightwell::view
