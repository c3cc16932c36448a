#pragma once

#include <deque>

#include "screens/live/view.hpp"

namespace screenhost::api::rfb {

/// Carries what RFB has no message for, such as pastes, as text messages on the view's WebSocket. That keeps
/// them in order with key events. The server sends no text message until the client has sent one.
class SideChannel {
public:
    static constexpr Seconds beat_interval{2};

    explicit SideChannel(screens::View& view) : view_(view) {}

    /// Takes a piece of a text message. Throws INVALID_ARGUMENT to end the session.
    void receive(std::string_view piece, bool is_last);
    /// Call this for everything that the client sends, RFB included.
    void note_traffic() { heard_ = true; }
    /// Queues a heartbeat. Call this once every `beat_interval`.
    void beat();
    /// Queues notices of guest copies and lost input. Call this whenever View::signal() becomes readable.
    void follow_view();
    /// Returns the next message to send, or an empty string.
    std::string output();

private:
    void handle(std::string_view message);
    void say(const std::string& message);

    screens::View& view_;
    std::string incoming_;
    std::deque<std::string> outgoing_;
    std::uint64_t flushes_ = 0;
    bool in_use_ = false;
    bool heard_ = false;
};

}  // namespace screenhost::api::rfb
