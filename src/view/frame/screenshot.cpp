#include "view/frame/screenshot.hpp"

#include <array>
#include <ctime>
#include <filesystem>

#include <lightwell/core/array.hpp>
#include <lightwell/io/png.hpp>

#include "core/errors.hpp"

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

Array draw(plot::Scene& scene, Size size, const plot::FrameOptions& options) {
    Array frame(DType::uint8, {size.height, size.width, 4});
    const auto lock = scene.lock(options.freshness);
    const core::Queue queue = scene.queue();
    const core::Memory pixels(queue, frame.size_in_bytes());
    scene.draw(queue, {pixels.as<plot::Pixel>(), size.width, size.width, size.height}, options);
    core::download(queue, frame.data(), pixels.data(), pixels.size());
    return frame;
}

}  // namespace

std::string save_screenshot(plot::Scene& scene, Size size, const plot::FrameOptions& options) {
    try {
        const std::string name = unused_name();
        write_png(name, draw(scene, size, options));
        return "Saved " + name;
    } catch (const std::exception& error) {
        // A full disk is no reason to close the window.
        core::warn(error.what());
        return fmt::format("No screenshot: {}", error.what());
    }
}

}  // namespace lightwell::view
