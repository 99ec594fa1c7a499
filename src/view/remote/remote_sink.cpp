#include "view/remote/remote_sink.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/trace.hpp"
#include "io/encode.hpp"

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;
using protocol::Picture;

/// For a page that has not given its size.
Size size_within_limits(const Dims& natural) {
    const auto width = static_cast<double>(natural[0]);
    const auto height = static_cast<double>(natural[1]);
    const double shrink = std::min({1.0, protocol::longest_side / std::max(width, height),
                                    std::sqrt(protocol::most_pixels / (width * height))});
    return {std::max(1, static_cast<int>(width * shrink)),
            std::max(1, static_cast<int>(height * shrink))};
}

bool is_ready(const std::future<Audience::SharedPicture>& picture) {
    return picture.valid() && picture.wait_for(0s) == std::future_status::ready;
}

}  // namespace

RemoteSink::RemoteSink(const Figure& figure, std::shared_ptr<Audience> audience, int quality)
    : Sink(figure, FrameSource::Pause::honoured),
      figure_(FigureAccess::state(figure)),
      audience_(std::move(audience)),
      frame_(quality) {
    start_afresh();
}

void RemoteSink::start_afresh() {
    interaction_.emplace(figure_);
    interaction_->overlay().omit_closing_from_help();
    is_damaged_ = true;
}

plot::Clock::duration RemoteSink::frame_period() const {
    // A little faster than a screen of 60 Hz, whose clock we cannot follow.
    return 16ms;
}

bool RemoteSink::has_changed() const {
    return is_damaged_ || source_.is_outdated() || interaction_->overlay().is_outdated();
}

bool RemoteSink::is_outdated() const {
    return has_changed() && audience_->wants_picture();
}

void RemoteSink::act_on(Audience::Id sender, InputEvent event) {
    if (event.position) {
        event.position->x *= frame_.size().width;
        event.position->y *= frame_.size().height;
    }
    // A page cannot close the server: nobody could open it again, and others may be watching.
    const Response response = interaction_->handle(event);
    is_damaged_ |= response == Response::redraw;
    if (response == Response::screenshot) {
        audience_->order_file(sender);
    }
}

bool RemoteSink::handle_input(std::chrono::duration<double> patience) {
    Audience::News news = audience_->take_news(patience);
    for (auto& [sender, event] : news.inputs) {
        act_on(sender, std::move(event));
    }
    if (news.has_emptied) {
        // As when a window closes, a pause ends.
        start_afresh();
    }
    if (news.screen) {
        screen_ = news.screen;
        is_damaged_ = true;
    }
    tend_file(news.wants_file);
    if (!has_changed()) {
        tend_lossless();
    } else if (!audience_->wants_picture()) {
        audience_->publish(nullptr);
        source_.forget_frame();
    }
    return true;
}

void RemoteSink::draw(plot::Overlay* overlay) {
    FrameSource::Frame next = source_.next_frame();
    title_ = next.title();
    frame_.draw(next, screen_ ? screen_->size : size_within_limits(next.natural_size()),
                {.scale = screen_ ? screen_->scale : 1, .opaque = true, .overlay = overlay});
}

void RemoteSink::present() {
    const core::TraceRange trace("present");
    draw(&interaction_->overlay());
    is_damaged_ = false;
    audience_->publish(
        std::make_shared<Picture>(Picture{Picture::Kind::jpeg, title_, frame_.to_jpeg()}));
    presented_ = plot::Clock::now();
    lossless_ = Lossless::owed;
}

RemoteSink::PendingPicture RemoteSink::start_png(Picture::Kind kind) const {
    return std::async(std::launch::async, [kind, title = title_, pixels = frame_.to_host()] {
        return std::make_shared<const Picture>(Picture{kind, title, io::encode_png(pixels)});
    });
}

void RemoteSink::tend_file(bool is_wanted) {
    if (is_ready(file_)) {
        audience_->deliver_file(file_.get());
    } else if (is_wanted && !file_.valid()) {
        take_updates(FrameSource::Updates::finished);
        draw(nullptr);
        file_ = start_png(Picture::Kind::file);
        is_damaged_ = true;
    }
}

void RemoteSink::tend_lossless() {
    constexpr auto rest = 300ms;
    if (is_ready(lossless_picture_)) {
        Audience::SharedPicture picture = lossless_picture_.get();
        if (lossless_ == Lossless::under_way) {
            audience_->publish(std::move(picture));
            lossless_ = Lossless::sent;
        }
    }
    if (lossless_ == Lossless::owed && !lossless_picture_.valid() &&
        plot::Clock::now() - presented_ >= rest && audience_->wants_picture()) {
        lossless_picture_ = start_png(Picture::Kind::png);
        lossless_ = Lossless::under_way;
    }
}

}  // namespace lightwell::view
