#include "api/http/view_socket.hpp"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "api/rfb/session.hpp"

namespace screenhost::api {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using Failure = boost::system::error_code;

/// A ping goes out after half of this, which is within the minute that proxies allow a silent connection.
constexpr Seconds silence_limit{100};
constexpr Seconds goodbye_limit{2};
constexpr Millis shortest_rest = 8ms;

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

/// All of it runs on the connection's thread. One update at most is on its way, so a viewer that reads
/// slowly gets fewer of them.
class ViewSocket {
public:
    ViewSocket(const Fd& socket, screens::View& view) : view_(view) {
        socket_.next_layer().assign({AF_INET, IPPROTO_TCP}, duplicate(socket));
        signal_.assign(duplicate(view.signal()));
        socket_.set_option(websocket::stream_base::timeout{goodbye_limit, silence_limit, true});
        socket_.binary(true);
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
        advance();
        io_.run();
    }

private:
    static int duplicate(const Fd& file) { return ::fcntl(file.get(), F_DUPFD_CLOEXEC, 0); }

    /// A handler that ends the view on a failure, and otherwise does `step` and whatever is due then.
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

    void advance() {
        if (closing_) {
            return;
        }
        if (const std::optional<screens::ViewEnd> end = view_.ending()) {
            return close(reason_for(*end));
        }
        try {
            session_.receive({piece_.data(), std::exchange(piece_size_, 0)});
            if (!sending_) {
                send();
            }
        } catch (const Error& error) {
            const bool theirs = error.code() == Code::InvalidArgument;
            return close(
                {theirs ? websocket::close_code::protocol_error : websocket::close_code::internal_error,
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

    void send() {
        const auto began = Budget::Steady::now();
        outgoing_ = session_.output();
        if (outgoing_.empty()) {
            return;
        }
        sending_ = true;
        // However the desktop changes and whatever the viewer asks for, a view takes half a core at most.
        const auto now = Budget::Steady::now();
        timer_.expires_at(now + (session_.has_begun()
                                     ? std::max<Budget::Steady::duration>(shortest_rest, now - began)
                                     : 0ms));
        socket_.async_write(asio::buffer(outgoing_), then([this] {
                                outgoing_ = std::string();
                                timer_.async_wait(then([this] { sending_ = false; }));
                            }));
    }

    void close(const websocket::close_reason& reason) {
        closing_ = true;
        const auto stop = [this](Failure /*failure*/) { io_.stop(); };
        socket_.async_close(reason, stop);
        goodbye_.expires_after(goodbye_limit);
        goodbye_.async_wait(stop);
    }

    screens::View& view_;
    rfb::Session session_{view_};
    std::array<char, 4096> piece_{};
    std::size_t piece_size_ = 0;
    std::string outgoing_;
    std::uint64_t signals_ = 0;
    bool reading_ = false;
    bool sending_ = false;
    bool closing_ = false;

    asio::io_context io_{1};
    websocket::stream<asio::generic::stream_protocol::socket, false> socket_{io_};
    asio::posix::stream_descriptor signal_{io_};
    asio::steady_timer timer_{io_};
    asio::steady_timer goodbye_{io_};
};

}  // namespace

void serve_view(const Fd& socket, const boost::beast::http::request_header<>& request, const Reply& reply) {
    ViewSocket(socket, *reply.view).run(request, reply);
}

}  // namespace screenhost::api
