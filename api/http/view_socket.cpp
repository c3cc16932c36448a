#include "api/http/view_socket.hpp"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "api/rfb/session.hpp"
#include "api/rfb/side_channel.hpp"

namespace screenhost::api {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using Failure = boost::system::error_code;

/// The WebSocket's idle timeout. Beast pings after half of it, before a proxy's usual 60 s timeout.
constexpr Seconds silence_limit{100};
constexpr Seconds close_limit{2};
constexpr Millis shortest_rest = 8ms;
/// Updates are split into WebSocket messages of this size. A browser delivers only whole messages, so one
/// large message on a slow link would make the connection look dead to the page.
constexpr std::size_t max_part_bytes = 32 << 10;

websocket::close_reason reason_for(screens::ViewEnd end) {
    const auto own = [](int code, const char* text) {
        return websocket::close_reason(static_cast<websocket::close_code>(code), text);
    };
    switch (end) {
        case screens::ViewEnd::TimeUp:
            return own(4001, "The view's 60 minutes are over.");
        case screens::ViewEnd::Revoked:
            return own(4002, "The key or sign-in behind this view has ended.");
        case screens::ViewEnd::ScreenStopped:
            return own(4003, "The screen has stopped or restarted.");
        case screens::ViewEnd::Displaced:
            return own(4004, "The screen has its limit of views, and this one gave way to a person's.");
        case screens::ViewEnd::ServerStopping:
            break;
    }
    return {websocket::close_code::going_away, "The server is shutting down."};
}

/// Carries one view over a WebSocket, on the connection's thread. At most one update is in flight, so a
/// viewer that reads slowly gets fewer updates.
class ViewSocket {
public:
    ViewSocket(const Fd& socket, screens::View& view) : view_(view) {
        socket_.next_layer().assign({AF_INET, IPPROTO_TCP}, duplicate(socket));
        signal_.assign(duplicate(view.signal()));
        socket_.set_option(websocket::stream_base::timeout{close_limit, silence_limit, true});
        socket_.auto_fragment(false);
    }

    void run(const boost::beast::http::request_header<>& request, const Reply& reply) {
        socket_.set_option(websocket::stream_base::decorator([&reply](websocket::response_type& response) {
            for (const auto& [name, value] : reply.headers) {
                response.set(name, value);
            }
            response.set(boost::beast::http::field::server, "screenhost");
        }));
        socket_.accept(websocket::request_type(request));
        await_signal();
        await_beat();
        advance();
        io_.run();
    }

private:
    static int duplicate(const Fd& file) { return ::fcntl(file.get(), F_DUPFD_CLOEXEC, 0); }

    /// Returns a completion handler that ends the view on a failure, and otherwise runs `step` and advance().
    template <typename Step>
    auto then(Step step) {
        return [this, step](Failure failure, auto... /*size*/) {
            if (!failure) {
                step();
                advance();
            } else if (!closing_) {
                io_.stop();
            }
        };
    }

    void await_signal() {
        signal_.async_read_some(asio::buffer(&signals_, sizeof signals_), then([this] { await_signal(); }));
    }

    void await_beat() {
        beat_timer_.expires_after(rfb::SideChannel::beat_interval);
        beat_timer_.async_wait(then([this] {
            side_channel_.beat();
            await_beat();
        }));
    }

    /// Handles what has been read, and starts the next read and write if they are due.
    void advance() {
        if (closing_) {
            return;
        }
        if (const std::optional<screens::ViewEnd> end = view_.ending()) {
            return close(reason_for(*end));
        }
        try {
            if (const std::optional<std::size_t> size = std::exchange(piece_size_, std::nullopt)) {
                receive({piece_.data(), *size});
            }
            side_channel_.follow_view();
            if (!writing_) {
                send();
            }
        } catch (const Error& error) {
            const bool is_clients_fault = error.code() == Code::InvalidArgument;
            return close({is_clients_fault ? websocket::close_code::protocol_error
                                           : websocket::close_code::internal_error,
                          std::string(error.what()).substr(0, websocket::reason_string::static_capacity)});
        }
        if (!reading_ && view_.wants_input()) {
            read();
        }
    }

    void read() {
        reading_ = true;
        socket_.async_read_some(asio::buffer(piece_), [this](Failure failure, std::size_t size) {
            piece_size_ = size;
            then([this] { reading_ = false; })(failure);
        });
    }

    void receive(std::string_view piece) {
        side_channel_.note_traffic();
        if (socket_.got_text()) {
            side_channel_.receive(piece, socket_.is_message_done());
        } else {
            session_.receive(piece);
        }
    }

    void send() {
        outgoing_text_ = side_channel_.output();
        if (!outgoing_text_.empty()) {
            socket_.text(true);
            return write(outgoing_text_, [] {});
        }
        if (unsent_.empty() && !resting_) {
            prepare_update();
        }
        if (!unsent_.empty()) {
            socket_.binary(true);
            write(unsent_.substr(0, max_part_bytes), [this] { finish_part(); });
        }
    }

    template <typename Step>
    void write(std::string_view message, Step next) {
        writing_ = true;
        socket_.async_write(asio::buffer(message), then([this, next] {
                                writing_ = false;
                                next();
                            }));
    }

    void prepare_update() {
        const auto began = Budget::Steady::now();
        unsent_ = outgoing_ = session_.output();
        // Rest at least as long as the encoding took, so that a view never uses more than half a core.
        const auto now = Budget::Steady::now();
        rest_timer_.expires_at(now + (session_.has_begun()
                                          ? std::max<Budget::Steady::duration>(shortest_rest, now - began)
                                          : 0ms));
    }

    void finish_part() {
        unsent_.remove_prefix(std::min(unsent_.size(), max_part_bytes));
        if (unsent_.empty()) {
            outgoing_ = std::string();
            resting_ = true;
            rest_timer_.async_wait(then([this] { resting_ = false; }));
        }
    }

    void close(const websocket::close_reason& reason) {
        closing_ = true;
        const auto stop = [this](Failure /*failure*/) { io_.stop(); };
        socket_.async_close(reason, stop);
        close_timer_.expires_after(close_limit);
        close_timer_.async_wait(stop);
    }

    screens::View& view_;
    rfb::Session session_{view_};
    rfb::SideChannel side_channel_{view_};
    std::array<char, 4096> piece_{};
    std::optional<std::size_t> piece_size_;
    std::string outgoing_text_;
    std::string outgoing_;
    /// The part of `outgoing_` that has not been written yet.
    std::string_view unsent_;
    std::uint64_t signals_ = 0;
    bool reading_ = false;
    bool writing_ = false;
    bool resting_ = false;
    bool closing_ = false;

    asio::io_context io_{1};
    websocket::stream<asio::generic::stream_protocol::socket, false> socket_{io_};
    asio::posix::stream_descriptor signal_{io_};
    asio::steady_timer rest_timer_{io_};
    asio::steady_timer beat_timer_{io_};
    asio::steady_timer close_timer_{io_};
};

}  // namespace

void serve_view(const Fd& socket, const boost::beast::http::request_header<>& request, const Reply& reply) {
    ViewSocket(socket, *reply.view).run(request, reply);
}

}  // namespace screenhost::api
