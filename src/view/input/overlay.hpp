#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plot/scene.hpp"

namespace lightwell::view {

/// What a window draws over its figure: the value under the cursor, the zoom box, help and notices.
class InputOverlay final : public plot::Overlay {
public:
    explicit InputOverlay(plot::Scene& scene)
        : scene_(scene), marks_(scene.font()), shows_value_(!scene.options().bare) {}

    void point_at(std::optional<plot::Point> pixel);
    void set_box(std::optional<plot::Rect> box) { wanted_.box = box; }
    void toggle_help() { wanted_.shows_help = !wanted_.shows_help; }
    void toggle_value() { shows_value_ = !shows_value_; }
    void omit_closing_from_help() { can_close_ = false; }
    /// Shows a line for a few seconds.
    void notify(std::string notice);

    [[nodiscard]] bool shows_help() const { return wanted_.shows_help; }
    [[nodiscard]] bool shows_value() const { return shows_value_; }
    /// Whether the last frame shows a notice whose time is up.
    [[nodiscard]] bool is_outdated() const;

    // As in the window's last frame, though the figure has been drawn at another size since.
    // Panels go by their index in `Scene::panels`.
    [[nodiscard]] std::optional<std::size_t> panel_at(plot::Point pixel) const;
    [[nodiscard]] const plot::Rect& area(std::size_t panel) const { return areas_[panel]; }

    void draw(const plot::Surface& frame) override;

private:
    struct Contents {
        std::string value;
        std::string notice;
        std::optional<plot::Rect> box;
        bool shows_help = false;
        bool is_paused = false;
        plot::Rect frame;
        plot::Style style;
        int font_generation = 0;

        friend bool operator==(const Contents&, const Contents&) = default;
    };

    [[nodiscard]] std::string value_under_cursor(const core::Queue& queue) const;
    void lay_out();
    void add_help(const plot::TextStyle& text, plot::Pixel backing);

    plot::Scene& scene_;
    plot::MarkList marks_;
    std::vector<plot::Rect> areas_;
    bool shows_value_;
    bool can_close_ = true;
    std::optional<plot::Point> cursor_;
    plot::Clock::time_point cursor_moved_;
    plot::Clock::time_point notice_ends_;
    Contents wanted_;
    plot::Cached<Contents> drawn_;
};

}  // namespace lightwell::view
