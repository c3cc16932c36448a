#include "api/http/websocket.hpp"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <sys/epoll.h>

#include "api/streams/conversation.hpp"
#include "common/system/duplex.hpp"
#include "common/text.hpp"

namespace screenhost::api {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using Failure = boost::system::error_code;

/// A silent WebSocket is pinged this often, which is within a proxy's usual timeout of 60 s.
constexpr Seconds ping_interval{30};
constexpr Seconds close_limit{2};
/// After an ordinary end, the client may still have much to read before it gets to the close.
constexpr Seconds ordinary_close_limit{60};

/// Carries one Conversation over a WebSocket, on the connection's thread. At most one message is in flight
/// each way, so a side that reads slowly slows its sender.
class WebSocketPump {
public:
    WebSocketPump(const Fd& socket, std::shared_ptr<Conversation> conversation)
        : conversation_(std::move(conversation)), piece_(limits_.piece_bytes, '\0') {
        SocketDuplex(socket).detect_loss();
        socket_.next_layer().assign({AF_INET, IPPROTO_TCP}, ::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
        if (limits_.silence) {
            socket_.set_option(websocket::stream_base::timeout{close_limit, *limits_.silence, true});
        }
        socket_.control_callback([this](websocket::frame_type type, boost::beast::string_view /*payload*/) {
            client_has_sent_close_ = client_has_sent_close_ || type == websocket::frame_type::close;
        });
        socket_.auto_fragment(false);
        socket_.read_message_max(0);
    }

    void run(const boost::beast::http::request_header<>& request, const Reply& reply) {
        socket_.set_option(websocket::stream_base::decorator([&reply](websocket::response_type& response) {
            for (const auto& [name, value] : reply.headers) {
                response.set(name, value);
            }
            response.set(boost::beast::http::field::server, "screenhost");
        }));
        socket_.accept(websocket::request_type(request));
        if (!limits_.silence) {
            keep_pinging();
        }
        step();
        io_.run();
        if (conversation_) {
            conversation_->client_left(client_has_sent_close_);
        }
    }

private:
    /// Returns a completion handler that stops on a failure, and otherwise runs `work` and then a step.
    template <typename Work>
    auto then(Work work) {
        return [this, work](Failure failure, auto... size) {
            if (!conversation_) {
                return;
            }
            if (failure) {
                return io_.stop();
            }
            work(size...);
            step();
        };
    }

    void step() try {
        if (const std::optional<std::size_t> size = std::exchange(piece_size_, std::nullopt)) {
            conversation_->receive({piece_.data(), *size}, socket_.got_text(), socket_.is_message_done());
        }
        if (const std::optional<Closing> closing = conversation_->advance()) {
            return close(*closing);
        }
        if (std::optional<Conversation::Message> next =
                outgoing_ ? std::nullopt : conversation_->next_message()) {
            outgoing_ = std::move(next);
            socket_.text(outgoing_->is_text);
            socket_.async_write(asio::buffer(outgoing_->bytes),
                                then([this](std::size_t /*size*/) { outgoing_.reset(); }));
        }
        if (!reading_ && conversation_->wants_input()) {
            reading_ = true;
            socket_.async_read_some(asio::buffer(piece_), then([this](std::size_t size) {
                                        piece_size_ = size;
                                        reading_ = false;
                                    }));
        }
        await(conversation_->prepare_wait(outgoing_.has_value()));
    } catch (const Error& error) {
        close(closing_after(error));
    }

    void await(const Conversation::Wait& wait) {
        // A conversation's files come and go, so they are gathered in an epoll set, which forgets a closed
        // one.
        for (const pollfd& file : wait.files) {
            epoll_event event{.events = static_cast<std::uint32_t>(file.events) | EPOLLONESHOT};
            if (::epoll_ctl(files_.native_handle(), EPOLL_CTL_MOD, file.fd, &event) != 0) {
                ::epoll_ctl(files_.native_handle(), EPOLL_CTL_ADD, file.fd, &event);
            }
        }
        if (!std::exchange(awaiting_files_, true)) {
            files_.async_wait(asio::posix::stream_descriptor::wait_read, then([this] {
                                  std::array<epoll_event, 4> ready{};
                                  ::epoll_wait(files_.native_handle(), ready.data(), ready.size(), 0);
                                  awaiting_files_ = false;
                              }));
        }
        if (wait.until < alarm_) {
            timer_.expires_at(alarm_ = wait.until);
            timer_.async_wait([this](Failure cancelled) {
                if (!cancelled && conversation_) {
                    alarm_ = Budget::Steady::time_point::max();
                    step();
                }
            });
        }
    }

    void keep_pinging() {
        ping_timer_.expires_after(ping_interval);
        ping_timer_.async_wait(then([this] { socket_.async_ping({}, then([this] { keep_pinging(); })); }));
    }

    void close(const Closing& closing) {
        std::string reason =
            valid_utf8(closing.reason.substr(0, websocket::reason_string::static_capacity - 3));
        const auto stop = [this](Failure /*failure*/) { io_.stop(); };
        socket_.async_close({static_cast<websocket::close_code>(closing.code), reason}, stop);
        // End the conversation now. A take-over waits for that, and must not wait for the client.
        conversation_.reset();
        timer_.expires_after(closing.code == CloseCode::Normal ? ordinary_close_limit : close_limit);
        timer_.async_wait(stop);
    }

    std::shared_ptr<Conversation> conversation_;
    const Conversation::Limits limits_ = conversation_->limits();
    std::string piece_;
    std::optional<std::size_t> piece_size_;
    /// The message that is being written.
    std::optional<Conversation::Message> outgoing_;
    bool reading_ = false;
    bool client_has_sent_close_ = false;
    bool awaiting_files_ = false;
    Budget::Steady::time_point alarm_ = Budget::Steady::time_point::max();

    asio::io_context io_{1};
    websocket::stream<asio::generic::stream_protocol::socket, false> socket_{io_};
    asio::posix::stream_descriptor files_{io_, ::epoll_create1(EPOLL_CLOEXEC)};
    asio::steady_timer timer_{io_};
    asio::steady_timer ping_timer_{io_};
};

}  // namespace

void serve_websocket(const Fd& socket, const boost::beast::http::request_header<>& request, Reply reply) {
    WebSocketPump(socket, std::move(reply.conversation)).run(request, reply);
}

}  // namespace screenhost::api
