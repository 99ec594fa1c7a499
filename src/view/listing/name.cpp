#include "view/listing/name.hpp"

#include <algorithm>
#include <atomic>

#include "core/errors.hpp"
#include "view/frame/frame_source.hpp"

namespace lightwell::view {
namespace {

std::string title_on_show(const Figure& figure) {
    try {
        FrameSource source(figure, FrameSource::Pause::honoured, FrameSource::Streams::users);
        source.take_updates(FrameSource::Updates::finished);
        return source.next_frame().title();
    } catch (const Error&) {
        // The view's first frame meets the same failure, and knows what to make of it.
        return {};
    }
}

}  // namespace

std::string choose_name(const Figure& figure, const std::string& given) {
    if (given.size() > longest_view_name) {
        core::fail(ErrorKind::too_large, "a view's name has at most {} bytes, and this one has {}",
                   longest_view_name, given.size());
    }
    if (given.find('\0') != std::string::npos) {
        core::fail(ErrorKind::invalid_argument,
                   "a view's name cannot hold a null character, as {} does", core::quote(given));
    }
    if (!given.empty()) {
        return given;
    }
    std::string title = title_on_show(figure);
    std::replace(title.begin(), title.end(), '\0', ' ');
    std::size_t end = std::min(title.size(), longest_view_name);
    // Not within a character of UTF-8.
    while (end > 0 && (static_cast<unsigned char>(title[end]) & 0xC0U) == 0x80U) {
        --end;
    }
    static std::atomic<int> untitled = 0;
    return end > 0 ? title.substr(0, end) : fmt::format("figure-{}", ++untitled);
}

}  // namespace lightwell::view
