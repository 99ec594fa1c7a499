#include <lightwell/view/recorder.hpp>

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include "core/errors.hpp"
#include "core/fork_watch.hpp"
#include "core/trace.hpp"
#include "io/video.hpp"
#include "view/figure/figure_state.hpp"

namespace lightwell {
namespace view {

class RecorderState {
public:
    RecorderState(const Figure& figure, const std::filesystem::path& path, double fps)
        : figure_(figure), name_(path), writer_(io::VideoWriter::open(path, fps)) {
        process_.start();
    }

    [[nodiscard]] bool is_inherited() const { return process_.is_in_child(); }
    [[nodiscard]] bool is_open() const { return is_open_ && !is_inherited(); }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

    void add_frame() {
        if (is_inherited()) {
            core::fail(ErrorKind::misuse, "only the parent of a forked child may add to its video");
        }
        const core::TraceRange trace("record frame");
        const std::scoped_lock lock(mutex_);
        if (!is_open_) {
            core::fail(ErrorKind::misuse, "the recording of {} is closed", core::quote(name_));
        }
        draw();
        try {
            writer_->write(*frame_);
        } catch (...) {
            is_open_ = false;
            writer_.reset();
            throw;
        }
        ++frames_;
    }

    void close() {
        if (is_inherited()) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        if (!is_open_.exchange(false)) {
            return;
        }
        if (frames_ == 0 && std::uncaught_exceptions() == 0) {
            core::warn(fmt::format("{} was not written, as add_frame was never called",
                                   core::quote(name_)));
        }
        frame_.reset();
        pixels_ = {};
        std::exchange(writer_, nullptr)->finish();
    }

private:
    void draw() {
        plot::Scene& scene = FigureAccess::scene(figure_);
        auto lock = scene.lock();
        if (!frame_) {
            size_ = scene.size();
            frame_.emplace(DType::uint8, Dims{size_.height, size_.width, 4});
        }
        const core::Queue queue = scene.queue();
        void* target = frame_->data();
        if (queue.is_cuda()) {
            pixels_.reserve(queue, frame_->size_in_bytes());
            target = pixels_.data();
        }
        scene.draw(queue,
                   {static_cast<plot::Pixel*>(target), size_.width, size_.width, size_.height},
                   {.opaque = !writer_->keeps_transparency()});
        lock.unlock();
        if (queue.is_cuda()) {
            core::download(queue, frame_->data(), target, frame_->size_in_bytes());
        }
    }

    Figure figure_;
    const std::string name_;
    core::ForkWatch process_;
    std::atomic<bool> is_open_ = true;
    std::atomic<std::uint64_t> frames_ = 0;

    std::mutex mutex_;
    std::unique_ptr<io::VideoWriter> writer_;
    Size size_;
    std::optional<Array> frame_;
    core::Memory pixels_;
};

}  // namespace view

Recorder::Recorder(const Figure& figure, const std::filesystem::path& path, double fps)
    : state_(std::make_unique<view::RecorderState>(figure, path, fps)) {}

Recorder::~Recorder() {
    if (state_ && state_->is_inherited()) {
        // Destroying it would end the parent's video.
        [[maybe_unused]] const auto* parents = state_.release();
    }
    try {
        close();
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

Recorder::Recorder(Recorder&& other) noexcept = default;

Recorder& Recorder::operator=(Recorder&& other) noexcept {
    Recorder taken(std::move(other));
    std::swap(state_, taken.state_);
    return *this;
}

view::RecorderState& Recorder::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this recorder was moved from");
    }
    return *state_;
}

void Recorder::add_frame() {
    state().add_frame();
}

void Recorder::close() {
    if (state_) {
        state_->close();
    }
}

bool Recorder::is_open() const {
    return state_ && state_->is_open();
}

std::uint64_t Recorder::frames() const {
    return state().frames();
}

Recorder Figure::record(const std::filesystem::path& path, double fps) const {
    return {*this, path, fps};
}

}  // namespace lightwell
