#include "view/listing/listing.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <future>
#include <utility>

#include "core/errors.hpp"
#include "view/listing/answer.hpp"

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;

/// Unlike a `HostFrame`, it waits for the device only once the figure is unlocked.
class AskedPicture final : public Target {
public:
    explicit AskedPicture(const Figure& figure)
        : source_(figure, FrameSource::Pause::honoured, FrameSource::Streams::own_if_safer) {}

    [[nodiscard]] Array take() {
        source_.take_updates(FrameSource::Updates::finished);
        const core::Queue queue = draw();
        Array picture(DType::uint8, {size_.height, size_.width, 4});
        core::download(queue, picture.data(), pixels_.data(), picture.size_in_bytes());
        return picture;
    }

private:
    core::Queue draw() {
        constexpr int longest_side = 65535;
        FrameSource::Frame frame = source_.next_frame();
        size_ = plot::size_within(frame.natural_size(), most_answered_pixels, longest_side);
        frame.draw(size_, {.marks_flaws = true, .is_still = true}, *this);
        return frame.continue_on_own_queue();
    }

    void fill(const core::Queue& queue, Size size, const Paint& paint) override {
        pixels_.reserve(queue, std::int64_t{size.width} * size.height * 4);
        paint({pixels_.as<plot::Pixel>(), size.width, size.width, size.height});
    }

    FrameSource source_;
    Size size_{};
    core::WorkMemory pixels_;
};

void send_whole(int socket, const void* data, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count =
            ::send(socket, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            return;
        }
        done += std::max<ssize_t>(count, 0);
    }
}

}  // namespace

class Listing::Caller {
public:
    explicit Caller(FileDescriptor socket) : socket_(std::move(socket)) {}
    /// That ends the sending at once, also if a forked child has a copy of the socket.
    ~Caller() { (void)::shutdown(socket_.get(), SHUT_RDWR); }
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;

    /// Returns whether there is more to do.
    bool tend(const Figure& figure, FrameSource& shown) {
        // A caller that is stopped must not keep the others waiting.
        constexpr auto longest_silence = 5s;
        const bool has_time = plot::Clock::now() - since_ < longest_silence;
        if (sending_.valid()) {
            return has_time && sending_.wait_for(0s) != std::future_status::ready;
        }
        pollfd state{socket_.get(), POLLIN | POLLRDHUP, 0};
        if (::poll(&state, 1, 0) <= 0) {
            return has_time;
        }
        // One that has left wanted only to know that the view lives, or has given up.
        char request = 0;
        if (state.revents != POLLIN ||
            ::recv(socket_.get(), &request, 1, MSG_PEEK | MSG_DONTWAIT) != 1 ||
            request != picture_request) {
            return false;
        }
        shown.forget_frame();
        try_to_answer(figure);
        return true;
    }

private:
    void try_to_answer(const Figure& figure) {
        constexpr auto patience = 3s;
        const bool may_try_again = plot::Clock::now() - since_ < patience;
        try {
            const Array picture = AskedPicture(figure).take();
            send({.width = static_cast<std::uint32_t>(picture.shape()[1]),
                  .height = static_cast<std::uint32_t>(picture.shape()[0])},
                 picture, "");
        } catch (const kernel::Interrupted&) {
            if (!may_try_again) {
                refuse("a frame takes longer than the program leaves the figure alone");
            }
        } catch (const core::PassingError& error) {
            if (!may_try_again) {
                refuse(error.what());
            }
        } catch (const std::exception& error) {
            refuse(error.what());
        }
    }

    void refuse(std::string_view reason) {
        reason = reason.substr(0, longest_reason);
        send({.reason_bytes = static_cast<std::uint32_t>(reason.size())}, std::nullopt,
             std::string(reason));
    }

    void send(AnswerHeader header, std::optional<Array> picture, std::string reason) {
        since_ = plot::Clock::now();
        sending_ = std::async(
            std::launch::async,
            [socket = socket_.get(), header, rgba = std::move(picture), text = std::move(reason)] {
                send_whole(socket, &header, sizeof header);
                send_whole(socket, text.data(), text.size());
                if (rgba) {
                    send_whole(socket, rgba->data(), rgba->size_in_bytes());
                }
            });
    }

    FileDescriptor socket_;
    plot::Clock::time_point since_ = plot::Clock::now();
    std::future<void> sending_;
};

Listing::Listing(const Figure& figure, const std::string& name, const std::string& address)
    : figure_(figure) {
    process_.start();
    try {
        entry_.emplace(name, address);
    } catch (const std::exception& error) {
        static std::atomic<bool> has_warned = false;
        if (!has_warned.exchange(true)) {
            core::warn(fmt::format("`lightwell list` will not find this view: {}", error.what()));
        }
    }
}

Listing::~Listing() {
    if (process_.is_in_child()) {
        [[maybe_unused]] const auto* parents_caller = caller_.release();
    }
}

void Listing::tend(FrameSource& shown) noexcept {
    const plot::Clock::time_point now = plot::Clock::now();
    if (now < next_look_ || !entry_ || process_.is_in_child()) {
        return;
    }
    next_look_ = now + 25ms;
    try {
        // Several, so that those who only wanted the list hold up nobody.
        for (int turns = 16; turns > 0; --turns) {
            if (!caller_) {
                FileDescriptor socket = entry_->accept();
                if (!socket) {
                    return;
                }
                caller_ = std::make_unique<Caller>(std::move(socket));
            }
            if (caller_->tend(figure_, shown)) {
                return;
            }
            caller_.reset();
        }
    } catch (const std::exception&) {
        // There is no memory or thread even for a refusal. The caller sees the connection end.
        caller_.reset();
    }
}

}  // namespace lightwell::view
