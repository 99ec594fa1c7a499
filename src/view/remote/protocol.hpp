#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include <lightwell/plot/size.hpp>

#include "view/input/input_event.hpp"

/// What a page and the program tell each other. The page sends words between single spaces:
///
///     ready                               it has room for one more picture
///     size WIDTH HEIGHT SCALE             in the screen's own pixels
///     save                                it wants a PNG to keep
///     report                              it wants to hear of the cost and of any trouble
///     key|keyup NAME MODIFIERS [X Y]      modifiers are bits: shift 1, control 2, alt 4
///     press|release BUTTON MODIFIERS X Y  X and Y are fractions of the picture
///     move 0 MODIFIERS [X Y]              with no position, the pointer has left
///     scroll STEPS MODIFIERS X Y
///
/// It receives a line "KIND HEARD TITLE", and then the bytes of a picture. HEARD says how many of
/// its messages the picture takes into account. A report is only a line, "status HEARD COST
/// TROUBLE". Over a WebSocket, the first bytes of a large picture come ahead of that, in messages
/// that begin with the line "part".
///
/// The socket's address chooses a tab with `view=NUMBER`, which is 1 by default. With `tabs=1` it
/// has the first if that tab is gone, and is told of the tabs before all else and whenever
/// they change: a line "tabs SHOWN", and then a line "NUMBER NAME" for each.
namespace lightwell::view::protocol {

// The limits. page/screen.js repeats those on a picture.
inline constexpr std::size_t most_clients = 64;  ///< Of one view.
inline constexpr std::size_t most_tabs = 64;
inline constexpr std::size_t longest_message = 256;
/// jupyter-server-proxy ends a connection at a message of 10 MiB.
inline constexpr std::size_t longest_part = 8 << 20;
inline constexpr std::string_view part_header = "part\n";
inline constexpr int messages_a_second = 1000;
inline constexpr int longest_burst = 4000;
inline constexpr int longest_side = 8192;
inline constexpr std::int64_t most_pixels = std::int64_t{1} << 24;

struct Ready {};
struct Save {};
struct Report {};
struct Screen {
    Size size;
    double scale = 1;
};
using Message = std::variant<Ready, Save, Report, Screen, InputEvent>;

/// Throws `invalid_argument` or `too_large`, with a reason short enough to close a WebSocket with.
[[nodiscard]] Message parse(std::string_view text);

struct Picture {
    enum class Kind : std::uint8_t { jpeg, png, file, status };

    Kind kind;
    std::string title;
    std::string bytes;
};

/// With spaces in place of control characters.
[[nodiscard]] std::string one_line(std::string text);

[[nodiscard]] std::string header(const Picture& picture, std::uint64_t heard);

}  // namespace lightwell::view::protocol
