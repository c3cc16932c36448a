#include "tests/support/websocket.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace screenhost::test {

struct WebSocket::Stream {
    /// Runs one operation, and returns whether it succeeded.
    bool run(const auto& start) {
        const auto result = std::make_shared<std::optional<boost::system::error_code>>();
        start([result](boost::system::error_code error, auto... /*size*/) { *result = error; });
        io.restart();
        io.run_for(120s);
        return *result ? !result->value() : throw std::runtime_error("Timed out on a WebSocket");
    }

    bool write(std::string_view message, bool is_text) {
        socket.text(is_text);
        return run([&](auto done) { socket.async_write(boost::asio::buffer(message), done); });
    }

    boost::asio::io_context io;
    boost::beast::websocket::stream<boost::asio::ip::tcp::socket, false> socket{io};
    boost::beast::flat_buffer buffer;
};

namespace {

Headers credentials_of(const Client& client) {
    Headers headers = client.usual_headers();
    if (!client.key().empty()) {
        headers["Authorization"] = "Bearer " + client.key();
    }
    return headers;
}

}  // namespace

WebSocket::WebSocket(const Client& client, const std::string& path)
    : WebSocket(client.port(), client.prefix() + path, credentials_of(client)) {}

WebSocket::WebSocket(int port, const std::string& target, const Headers& headers)
    : stream_(std::make_unique<Stream>()) {
    auto& socket = stream_->socket;
    socket.next_layer().connect({boost::asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)});
    socket.next_layer().set_option(boost::asio::ip::tcp::no_delay(true));
    socket.set_option(boost::beast::websocket::stream_base::decorator([headers](auto& request) {
        for (const auto& [name, value] : headers) {
            request.set(name, value);
        }
    }));
    boost::beast::websocket::response_type response;
    const bool opened = stream_->run([&](auto done) {
        socket.async_handshake(response, "127.0.0.1:" + std::to_string(port), target, done);
    });
    outcome = opened ? "101"
                     : std::to_string(response.result_int()) + " " +
                           Json::parse(response.body())["error"]["code"].as_string();
}

WebSocket::WebSocket(WebSocket&&) noexcept = default;
WebSocket::~WebSocket() = default;

bool WebSocket::send(std::string_view bytes) {
    return stream_->write(bytes, false);
}

bool WebSocket::say(std::string_view text) {
    return stream_->write(text, true);
}

void WebSocket::close() {
    stream_->run([&](auto done) { stream_->socket.async_close({}, done); });
}

bool WebSocket::read() {
    stream_->buffer.clear();
    if (!stream_->run([&](auto done) { stream_->socket.async_read(stream_->buffer, done); })) {
        return false;
    }
    const std::string message = boost::beast::buffers_to_string(stream_->buffer.data());
    if (stream_->socket.got_text()) {
        texts.push_back(Json::parse(message));
    } else {
        bytes += message;
        empty_messages += message.empty() ? 1 : 0;
    }
    return true;
}

std::string WebSocket::await_bytes(std::string_view part) {
    for (std::size_t from = 0; bytes.find(part, from) == std::string::npos;) {
        from = bytes.size() - std::min(bytes.size(), part.size());
        if (!read()) {
            throw std::runtime_error("The WebSocket closed after '" + bytes.substr(from / 2) + "'");
        }
    }
    return std::exchange(bytes, {});
}

Json WebSocket::await_text(const std::string& type) {
    for (std::size_t i = 0; i < texts.size() || read(); i += i < texts.size() ? 1 : 0) {
        if (i < texts.size() && texts[i]["type"] == type) {
            Json found = texts[i];
            texts.erase(texts.begin() + static_cast<std::ptrdiff_t>(i));
            return found;
        }
    }
    throw std::runtime_error("The WebSocket closed with no message of the type " + type);
}

int WebSocket::await_close() {
    while (read()) {
    }
    return stream_->socket.reason().code;
}

}  // namespace screenhost::test
