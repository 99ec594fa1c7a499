#include "view/remote/protocol.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/errors.hpp"

namespace lightwell::view::protocol {
namespace {

[[noreturn]] void malformed() {
    core::fail(ErrorKind::invalid_argument, "a message from the page is malformed");
}

bool is_control(unsigned char letter) {
    return letter < ' ' || letter == 0x7F;
}

class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }

    std::string_view word() {
        const std::string_view found = rest_.substr(0, rest_.find(' '));
        if (found.empty()) {
            malformed();
        }
        rest_.remove_prefix(std::min(found.size() + 1, rest_.size()));
        return found;
    }

    template <class Number>
    Number number(Number least, Number most) {
        const std::string_view text = word();
        Number value{};
        const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        if (error != std::errc() || end != text.end() || !(value >= least && value <= most)) {
            malformed();
        }
        return value;
    }

private:
    std::string_view rest_;
};

Screen parse_screen(Words& words) {
    constexpr int vast = 1 << 30;
    const Size size{words.number(1, vast), words.number(1, vast)};
    if (std::max(size.width, size.height) > longest_side ||
        std::int64_t{size.width} * size.height > most_pixels) {
        core::fail(ErrorKind::too_large,
                   "a picture of {}x{} is past the limit of {} pixels a side and 2^24 in all",
                   size.width, size.height, longest_side);
    }
    return {size, words.number(0.25, 8.0)};
}

InputEvent parse_input(std::string_view verb, Words& words) {
    InputEvent event;
    if (verb == "key" || verb == "keyup") {
        constexpr std::size_t longest_name = 16;
        event.key = words.word();
        event.is_key_release = verb == "keyup";
        if (event.key.size() > longest_name) {
            malformed();
        }
    } else if (verb == "press" || verb == "release") {
        event.action = verb == "press" ? MouseAction::press : MouseAction::release;
        event.button = static_cast<MouseButton>(words.number(1, 3));
    } else if (verb == "move") {
        event.action = MouseAction::move;
        (void)words.number(0, 0);
    } else if (verb == "scroll") {
        event.action = MouseAction::scroll;
        event.steps = words.number(-32.0, 32.0);
    } else {
        malformed();
    }
    const int bits = words.number(0, 7);
    event.modifiers = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    if (!words.empty() || event.action.value_or(MouseAction::move) != MouseAction::move) {
        // A drag may go far outside the picture.
        constexpr double far = 100;
        event.position = plot::Point{words.number(-far, far), words.number(-far, far)};
    }
    return event;
}

}  // namespace

Message parse(std::string_view text) {
    if (text.size() > longest_message) {
        core::fail(ErrorKind::too_large, "a message from the page is past the limit of {} bytes",
                   longest_message);
    }
    if (std::any_of(text.begin(), text.end(), is_control)) {
        malformed();
    }
    Words words(text);
    const std::string_view verb = words.word();
    Message message;
    if (verb == "save") {
        message = Save{};
    } else if (verb == "report") {
        message = Report{};
    } else if (verb == "size") {
        message = parse_screen(words);
    } else if (verb != "ready") {
        message = parse_input(verb, words);
    }
    if (!words.empty()) {
        malformed();
    }
    return message;
}

std::string one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), is_control, ' ');
    return text;
}

std::string header(const Picture& picture, std::uint64_t heard) {
    constexpr std::array kinds{"jpeg", "png", "file", "status"};
    constexpr std::size_t longest_title = 1024;
    return fmt::format("{} {} {}\n", kinds.at(static_cast<std::size_t>(picture.kind)), heard,
                       one_line(picture.title.substr(0, longest_title)));
}

}  // namespace lightwell::view::protocol
