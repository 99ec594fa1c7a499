// The side of the process that looks for views.

#include <lightwell/view/running.hpp>

#include <sys/socket.h>

#include <algorithm>
#include <thread>
#include <tuple>

#include "core/errors.hpp"
#include "share/process/socket.hpp"
#include "view/listing/answer.hpp"
#include "view/listing/folder.hpp"

namespace lightwell {
namespace view {
namespace {

class PictureCall {
public:
    PictureCall(const RunningView& view, std::chrono::duration<double> timeout)
        : view_(view), timeout_(timeout), deadline_(share::deadline_after(timeout)) {}

    [[nodiscard]] Array take() {
        connect();
        if (::send(socket_.get(), &picture_request, 1, MSG_NOSIGNAL) != 1) {
            fail("it has closed");
        }
        AnswerHeader header;
        receive(&header, sizeof header);
        if (header.reason_bytes > 0) {
            std::string reason(std::min(header.reason_bytes, longest_reason), ' ');
            receive(reason.data(), reason.size());
            fail(reason);
        }
        if (const auto pixels = std::uint64_t{header.width} * header.height;
            pixels == 0 || pixels > most_answered_pixels) {
            fail("its answer is malformed");
        }
        Array picture(DType::uint8, {header.height, header.width, 4});
        receive(picture.data(), picture.size_in_bytes());
        return picture;
    }

private:
    [[noreturn]] void fail(std::string_view reason) const {
        core::fail(ErrorKind::unavailable, "no picture of {} in process {}: {}",
                   core::quote(view_.name), view_.process, reason);
    }

    void require_time() const {
        if (share::Clock::now() >= deadline_) {
            fail(
                fmt::format("it has not answered in {:g} s; the process may be stopped, or the "
                            "view in a handler",
                            timeout_.count()));
        }
    }

    void connect() {
        const std::optional<ViewFolder> folder = ViewFolder::find();
        while (true) {
            ViewFolder::Call call = folder ? folder->call(view_.entry) : ViewFolder::Call{{}, true};
            if (call.is_dead) {
                fail("it has closed");
            }
            if (call.socket) {
                socket_ = std::move(call.socket);
                return;
            }
            require_time();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }

    void receive(void* data, std::size_t size) const {
        for (std::size_t done = 0; done < size;) {
            const ssize_t count =
                ::recv(socket_.get(), static_cast<char*>(data) + done, size - done, 0);
            if (count > 0) {
                done += count;
            } else if (count < 0 && errno == EAGAIN) {
                require_time();
                pollfd wanted{socket_.get(), POLLIN, 0};
                share::poll_until({&wanted, 1}, deadline_);
            } else {
                fail("it has closed, or broken off its answer");
            }
        }
    }

    const RunningView& view_;
    std::chrono::duration<double> timeout_;
    share::Clock::time_point deadline_;
    FileDescriptor socket_;
};

}  // namespace
}  // namespace view

std::vector<RunningView> running_views() {
    const std::optional<view::ViewFolder> folder = view::ViewFolder::find();
    std::vector<RunningView> views = folder ? folder->sweep() : std::vector<RunningView>();
    std::sort(views.begin(), views.end(), [](const RunningView& a, const RunningView& b) {
        return std::tie(a.process, a.number) < std::tie(b.process, b.number);
    });
    return views;
}

Array take_picture(const RunningView& view, std::chrono::duration<double> timeout) {
    return view::PictureCall(view, timeout).take();
}

}  // namespace lightwell
