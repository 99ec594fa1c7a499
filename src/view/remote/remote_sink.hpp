#pragma once

#include <future>
#include <memory>
#include <optional>

#include "view/frame/sink.hpp"
#include "view/input/interaction.hpp"
#include "view/remote/audience.hpp"
#include "view/remote/remote_frame.hpp"

namespace lightwell::view {

/// Shows a figure to an audience: a JPEG for each change, and a PNG once the picture is at rest.
class RemoteSink : public Sink {
public:
    RemoteSink(const Figure& figure, std::shared_ptr<Audience> audience, int quality);

    bool handle_input(std::chrono::duration<double> patience) override;
    /// Never while no page would take a picture.
    [[nodiscard]] bool is_outdated() const override;
    void present() override;
    void tend() override;
    [[nodiscard]] core::Seconds delivery_cost() const override { return frame_.encoding_cost(); }
    /// Halves the picture's sides, and tries the full size again after a while.
    bool economize() override;
    [[nodiscard]] bool is_economizing() const override { return halvings_ > 0; }
    void report(const Status& status) override;
    [[nodiscard]] plot::Clock::duration frame_period() const override;
    [[nodiscard]] bool is_watched() const override { return audience_->is_watching(); }
    [[nodiscard]] bool is_urgent() const override { return is_damaged_; }

private:
    using PendingPicture = std::future<Audience::SharedPicture>;

    [[nodiscard]] bool has_changed() const;
    void act_on(Audience::Id sender, InputEvent event);
    void start_afresh();
    /// A file has neither the overlay nor the room for the controls.
    void draw(bool is_for_file);
    /// A PNG takes several frames' time, so another thread makes it.
    [[nodiscard]] PendingPicture start_png(protocol::Picture::Kind kind) const;
    void tend_file();
    void tend_lossless();

    FigureState& figure_;
    std::shared_ptr<Audience> audience_;
    std::optional<Interaction> interaction_;
    std::optional<protocol::Screen> screen_;
    RemoteFrame frame_;
    Size shown_size_;  ///< Of the frame that the pages have, and so point into.
    LinkFit link_;
    bool was_held_up_ = false;  ///< By the link, since the last frame.
    int halvings_ = 0;
    plot::Clock::time_point full_size_at_;
    std::string title_;
    bool is_damaged_ = true;  ///< By something that a user did.
    plot::Clock::time_point presented_;

    enum class Lossless : std::uint8_t { owed, under_way, sent };
    Lossless lossless_ = Lossless::sent;
    PendingPicture lossless_picture_;
    bool wants_file_ = false;
    PendingPicture file_;
};

}  // namespace lightwell::view
