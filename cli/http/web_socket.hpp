#pragma once

#include "cli/http/http_client.hpp"

namespace screenhost::cli {

/// A WebSocket client. Any thread may call it, so one can send while another waits to receive. It buffers
/// little, so a side that reads slowly slows the other side's sender.
class WebSocket {
public:
    struct Message {
        std::string bytes;
        bool is_text = false;
    };

    /// Why the WebSocket has ended.
    struct Ending {
        static constexpr int normal = 1000;
        /// The connection ended with no close frame.
        static constexpr int dropped = 1006;

        int code = dropped;
        std::string reason = "The connection to the server was lost.";
    };

    /// The server has answered the handshake with an ordinary reply.
    struct Refusal : std::runtime_error {
        explicit Refusal(HttpReply reply)
            : std::runtime_error("The server refused the WebSocket."), reply(std::move(reply)) {}

        HttpReply reply;
    };

    /// Connects to an http or https URL. Throws Refusal, or an Error if no reply came.
    WebSocket(const std::string& url, const std::map<std::string, std::string>& headers);
    /// Cuts the connection.
    ~WebSocket();

    /// Queues a message, and never waits. A sender of many should call await_room() after each.
    void send(Message message);
    /// Waits until little is queued. Returns false once nothing more can be sent.
    bool await_room();
    /// Waits for the next message. Returns nothing once the WebSocket has ended and all have been taken.
    std::optional<Message> receive();
    /// Call this after receive() has returned nothing.
    Ending ending() const;

    /// Begins an orderly close, after all that is queued.
    void close();
    /// Makes every wait end, now and later. Messages that are still queued are lost.
    void abort();

private:
    class Session;
    std::unique_ptr<Session> session_;
};

}  // namespace screenhost::cli
