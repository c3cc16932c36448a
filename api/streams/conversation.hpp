#pragma once

#include <poll.h>

#include "api/message.hpp"

namespace screenhost::api {

/// The close codes of docs/ports.md and docs/live-view.md.
enum class CloseCode : std::uint16_t {
    Normal = 1000,
    ServerStopping = 1001,
    ClientsFault = 1002,
    Failure = 1011,
    TimeUp = 4001,
    CredentialEnded = 4002,
    ScreenStopped = 4003,
    Displaced = 4004,
    ControlTaken = 4005,
};

struct Closing {
    CloseCode code = CloseCode::Normal;
    std::string reason;
};

/// What a WebSocket carries. api/http/websocket.hpp runs it on one thread, in steps. Each step begins with
/// advance(), and ends with prepare_wait(). An Error from any method closes the WebSocket with its message.
class Conversation {
public:
    struct Limits {
        /// The most bytes that one receive() gets.
        std::size_t piece_bytes = 128 << 10;
        /// If set, a client that answers no ping for this long is dropped. Leave it unset if either side may
        /// stop reading for long, since answers to pings then wait too.
        std::optional<Seconds> silence;
    };

    struct Message {
        std::string bytes;
        bool is_text = false;
    };

    /// What the next step waits for, besides the client.
    struct Wait {
        std::vector<pollfd> files;
        Budget::Steady::time_point until = Budget::Steady::time_point::max();

        static Wait none() { return {.until = {}}; }
    };

    virtual ~Conversation() = default;

    virtual Limits limits() const { return {}; }
    /// Does what has become possible. Returns why the WebSocket must close, if it must.
    virtual std::optional<Closing> advance() = 0;
    virtual bool wants_input() const = 0;
    /// Takes the next piece of one of the client's messages.
    virtual void receive(std::string_view piece, bool is_text, bool is_last) = 0;
    /// Called only once the message before has been written.
    virtual std::optional<Message> next_message() = 0;
    /// While `is_writing`, there is no use in waking for output.
    virtual Wait prepare_wait(bool is_writing) = 0;
    /// Called when the client has gone, in order or not. It may block, to pass on the client's last input.
    virtual void client_left(bool /*has_sent_close*/) {}
};

/// Throws unless the request asks for a WebSocket.
void require_websocket(const Request& request);

/// Returns how a stream closes after this error.
Closing closing_after(const Error& error);

}  // namespace screenhost::api
