#pragma once

#include "tests/support/client.hpp"

namespace screenhost::test {

/// A WebSocket to one of the server's routes, or through one of its ports. Every wait ends after two minutes.
class WebSocket {
public:
    /// `path` is relative to the client's, whose key or cookie is sent. Check `outcome` before any other use.
    WebSocket(const Client& client, const std::string& path);
    /// Sends only the given headers.
    WebSocket(int port, const std::string& target, const Headers& headers);
    WebSocket(WebSocket&&) noexcept;
    /// Cuts the connection, with no goodbye.
    ~WebSocket();

    /// "101", or a refusal such as "409 CONTROL_HELD".
    std::string outcome;

    /// These two return false if the WebSocket has closed.
    bool send(std::string_view bytes);
    bool say(std::string_view text);
    void close();

    /// Takes one message into `bytes` or `texts`. Returns false if the WebSocket has closed instead.
    bool read();
    /// Reads until `bytes` has this part, and then empties it. Returns all that was in it.
    std::string await_bytes(std::string_view part);
    /// Reads until a text message of this type has come, and removes it from `texts`.
    Json await_text(const std::string& type);
    /// Reads to the end, and returns the close code, or 0 if the connection was only cut.
    int await_close();

    std::string bytes;
    std::vector<Json> texts;
    int empty_messages = 0;

private:
    struct Stream;
    std::unique_ptr<Stream> stream_;
};

}  // namespace screenhost::test
