#include "view/frame/screenshot.hpp"

#include <array>
#include <ctime>
#include <filesystem>

#include <lightwell/io/png.hpp>

#include "core/errors.hpp"
#include "view/frame/host_frame.hpp"

namespace lightwell::view {
namespace {

std::string unused_name() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 64> stem{};
    (void)std::strftime(stem.data(), stem.size(), "lightwell-%Y%m%d-%H%M%S",
                        localtime_r(&now, &local));
    std::string name = fmt::format("{}.png", stem.data());
    for (int copy = 2; std::filesystem::exists(name); ++copy) {
        name = fmt::format("{}-{}.png", stem.data(), copy);
    }
    return name;
}

Array draw(FrameSource& source, Size size, const plot::FrameOptions& options) {
    HostFrame pixels;
    // Held to the end, as a borrowed array's stream may go with the next update.
    FrameSource::Frame frame = source.next_frame();
    frame.draw(size, options, pixels);
    return pixels.fetch();
}

}  // namespace

std::string save_screenshot(FrameSource& source, Size size, const plot::FrameOptions& options) {
    try {
        const std::string name = unused_name();
        write_png(name, draw(source, size, options));
        return "Saved " + name;
    } catch (const std::exception& error) {
        // A full disk is no reason to close the window.
        core::warn(error.what());
        return fmt::format("No screenshot: {}", error.what());
    }
}

}  // namespace lightwell::view
