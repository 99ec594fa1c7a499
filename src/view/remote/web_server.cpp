// The only file that includes Boost, which is slow to compile.

#include "view/remote/web_server.hpp"

#include <fcntl.h>

#include <array>
#include <charconv>
#include <deque>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "core/errors.hpp"
#include "view/remote/audience.hpp"
#include "view/remote/listener.hpp"
#include "view/remote/site.hpp"
#include "view/remote/tabs.hpp"

namespace lightwell::view {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using namespace std::chrono_literals;
using Executor = asio::io_context::executor_type;
using Failure = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Timer =
    asio::basic_waitable_timer<Audience::Clock, asio::wait_traits<Audience::Clock>, Executor>;

/// Connections that have no WebSocket yet. One more ends the oldest, so idle ones lock nobody out.
constexpr std::size_t most_strangers = 128;
constexpr auto time_to_ask = 5s;
constexpr auto time_to_answer_a_ping = 30s;
/// Browsers send the cookies of every other server on localhost.
constexpr std::uint32_t longest_request = 32 << 10;

template <class Text>
std::string_view view_of(const Text& text) {
    return {text.data(), text.size()};
}

/// Lives while an operation on it is under way.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Socket socket, const Site& site, const Tabs& tabs)
        : stream_(std::move(socket)), deadline_(stream_.get_executor()), site_(site), tabs_(tabs) {}
    ~Connection() { drop(); }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void start() {
        set_deadline();
        parser_.header_limit(longest_request);
        http::async_read_header(socket(), buffer_, parser_, then(&Connection::on_request));
    }

    [[nodiscard]] bool is_stranger() const { return !id_; }

    void follow_tabs() {
        if (id_ && !tabs_.find(tab_.number)) {
            drop();
        } else if (is_accepted_) {
            is_owed_tabs_ = wants_tabs_;
            send_next();
        }
    }

    void drop() noexcept {
        leave();
        // Closing alone would leave it open while a forked child has a copy.
        if (socket().is_open()) {
            (void)::shutdown(socket().native_handle(), SHUT_RDWR);
        }
    }

private:
    /// One type of handler for all operations, which keeps Beast's templates few.
    struct Handler {
        std::shared_ptr<Connection> self;
        void (Connection::*step)(Failure);

        void operator()(Failure failure, std::size_t /*bytes*/ = 0) const {
            ((*self).*step)(failure);
        }
    };

    Handler then(void (Connection::*step)(Failure)) { return {shared_from_this(), step}; }
    Socket& socket() { return stream_.next_layer(); }

    void leave() noexcept {
        if (const auto id = std::exchange(id_, std::nullopt)) {
            tab_.audience->leave(*id);
        }
    }

    void set_deadline() {
        deadline_.expires_after(time_to_ask);
        deadline_.async_wait([weak = weak_from_this()](Failure cancelled) {
            if (const auto self = weak.lock(); self && !cancelled && self->is_stranger()) {
                self->drop();
            }
        });
    }

    [[nodiscard]] std::optional<Tabs::Tab> choose_tab(const WebRequest& request) const {
        const std::string_view text = request.parameter("view").value_or("1");
        int number = 0;
        (void)std::from_chars(text.begin(), text.end(), number);
        const std::optional<Tabs::Tab> tab = tabs_.find(number);
        // Only a page says which view it shows, so nothing else gets another than it asked for.
        return tab || (request.wants_socket && !wants_tabs_) ? tab : tabs_.find(std::nullopt);
    }

    void on_request(Failure failure) {
        if (failure) {
            answer(refusal("400 Bad Request", "The request is malformed, or past 32 KiB."));
            return;
        }
        const auto& request = parser_.get();
        WebRequest facts{view_of(request.method_string()), view_of(request.target()),
                         view_of(request[http::field::host]), std::nullopt,
                         websocket::is_upgrade(request)};
        if (request.count(http::field::origin) > 0) {
            facts.origin = view_of(request[http::field::origin]);
        }
        wants_tabs_ = facts.parameter("tabs").has_value();
        const std::optional<Tabs::Tab> tab = choose_tab(facts);
        if (auto response =
                site_.respond(facts, tab ? std::optional(tab->audience->size()) : std::nullopt)) {
            answer(std::move(*response));
            return;
        }
        tab_ = *tab;
        id_ = tab_.audience->join([weak = weak_from_this(), executor = stream_.get_executor()] {
            asio::post(executor, [weak] {
                if (const auto self = weak.lock()) {
                    self->send_next();
                }
            });
        });
        stream_.set_option(
            websocket::stream_base::timeout{time_to_ask, 2 * time_to_answer_a_ping, true});
        stream_.read_message_max(protocol::longest_message);
        stream_.auto_fragment(false);
        stream_.binary(true);
        stream_.async_accept(request, then(&Connection::on_accepted));
    }

    void on_accepted(Failure failure) {
        is_accepted_ = !failure;
        follow_tabs();
        read_message(failure);
    }

    void answer(std::string response) {
        delivery_.header = std::move(response);
        asio::async_write(socket(), asio::buffer(delivery_.header), then(&Connection::drain));
    }

    /// Closing with unread input would reset the connection, and the answer might be lost.
    void drain(Failure failure) {
        if (!failure) {
            (void)::shutdown(socket().native_handle(), SHUT_WR);
            buffer_.clear();
            socket().async_read_some(buffer_.prepare(4096), then(&Connection::drain));
        }
    }

    void read_message(Failure failure) {
        if (failure) {
            drop();
            return;
        }
        buffer_.clear();
        stream_.async_read(buffer_, then(&Connection::on_message));
    }

    void on_message(Failure failure) {
        if (failure || !id_) {
            drop();
            return;
        }
        if (stream_.got_binary()) {
            refuse("a message from the page must be text");
            return;
        }
        try {
            tab_.audience->hear(*id_,
                                {static_cast<const char*>(buffer_.data().data()), buffer_.size()});
        } catch (const Error& error) {
            refuse(error.what());
            return;
        }
        read_message({});
    }

    void refuse(const char* reason) {
        leave();
        set_deadline();
        stream_.async_close({websocket::close_code::policy_error, reason},
                            then(&Connection::on_closed));
    }

    void on_closed(Failure /*failure*/) { drop(); }

    void send_next() {
        if (!id_ || !delivery_.header.empty()) {
            return;
        }
        if (std::exchange(is_owed_tabs_, false)) {
            delivery_.header = tabs_.message(tab_.number);
            send_part();
        } else if (auto delivery = tab_.audience->next(*id_)) {
            delivery_ = std::move(*delivery);
            unsent_ = delivery_.picture->bytes;
            send_part();
        }
    }

    void send_part() {
        const std::string_view part = unsent_.substr(0, protocol::longest_part);
        unsent_.remove_prefix(part.size());
        const std::string_view header = unsent_.empty() ? delivery_.header : protocol::part_header;
        const std::array<asio::const_buffer, 2> buffers{asio::buffer(header), asio::buffer(part)};
        stream_.async_write(buffers, then(&Connection::on_sent));
    }

    void on_sent(Failure failure) {
        if (!failure && id_ && !unsent_.empty()) {
            send_part();
            return;
        }
        delivery_ = {};
        failure ? leave() : send_next();
    }

    websocket::stream<Socket, false> stream_;
    Timer deadline_;
    const Site& site_;
    const Tabs& tabs_;
    Tabs::Tab tab_;
    bool wants_tabs_ = false;
    bool is_owed_tabs_ = false;
    bool is_accepted_ = false;
    boost::beast::flat_buffer buffer_;
    http::request_parser<http::empty_body> parser_;
    std::optional<Audience::Id> id_;
    Audience::Delivery delivery_;  ///< Its header is empty unless it is being sent.
    std::string_view unsent_;      ///< Of the delivery's picture.
};

}  // namespace

class WebServer::Loop {
public:
    Loop(const Listener& listener, const Site& site, const Tabs& tabs)
        : listener_(listener),
          site_(site),
          tabs_(tabs),
          doorbell_(context_.get_executor(), ::fcntl(listener.descriptor(), F_DUPFD_CLOEXEC, 0)),
          pause_(context_.get_executor()) {
        asio::post(context_, [this] { accept(); });
        thread_ = std::thread([this] { run(); });
    }
    ~Loop() {
        context_.stop();
        thread_.join();
    }
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;

    void follow_tabs() {
        asio::post(context_, [this] {
            for (const auto& weak : connections_) {
                if (const auto connection = weak.lock()) {
                    connection->follow_tabs();
                }
            }
        });
    }

private:
    void run() noexcept {
        pthread_setname_np(pthread_self(), "lightwell-web");
        while (!context_.stopped()) {
            try {
                context_.run();
            } catch (const std::exception& error) {
                core::warn(fmt::format("a page has lost its connection: {}", error.what()));
            }
        }
    }

    /// One at a time, so that a crowd at the door does not hold up those inside.
    void accept() {
        FileDescriptor accepted = listener_.accept();
        if (accepted) {
            asio::post(context_, [this] { accept(); });
            admit(std::move(accepted));
        } else if (errno == EAGAIN) {
            doorbell_.async_wait(doorbell_.wait_read, [this](Failure) { accept(); });
        } else {
            pause_.expires_after(50ms);
            pause_.async_wait([this](Failure) { accept(); });
        }
    }

    void admit(FileDescriptor accepted) {
        std::erase_if(connections_, [](const auto& weak) { return weak.expired(); });
        std::erase_if(strangers_, [](const auto& weak) {
            const auto connection = weak.lock();
            return !connection || !connection->is_stranger();
        });
        if (strangers_.size() >= most_strangers) {
            strangers_.front().lock()->drop();
            strangers_.pop_front();
        }
        Socket socket(context_.get_executor(),
                      listener_.is_ipv6() ? asio::ip::tcp::v6() : asio::ip::tcp::v4(),
                      accepted.get());
        accepted.release();
        const auto connection = std::make_shared<Connection>(std::move(socket), site_, tabs_);
        connections_.push_back(connection);
        strangers_.push_back(connection);
        connection->start();
    }

    const Listener& listener_;
    const Site& site_;
    const Tabs& tabs_;
    asio::io_context context_{1};
    asio::posix::basic_stream_descriptor<Executor> doorbell_;
    Timer pause_;
    std::vector<std::weak_ptr<Connection>> connections_;
    std::deque<std::weak_ptr<Connection>> strangers_;
    std::thread thread_;
};

WebServer::WebServer(const Listener& listener, const Site& site, const Tabs& tabs) {
    try {
        loop_ = std::make_unique<Loop>(listener, site, tabs);
    } catch (const std::runtime_error& error) {
        core::fail(ErrorKind::unavailable, "cannot start the server: {}", error.what());
    }
}

WebServer::~WebServer() = default;

void WebServer::follow_tabs() noexcept {
    core::warn_on_failure([&] { loop_->follow_tabs(); });
}

}  // namespace lightwell::view
