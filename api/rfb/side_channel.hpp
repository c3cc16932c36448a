#pragma once

#include <deque>

#include "screens/live/view.hpp"

namespace screenhost::api::rfb {

/// What RFB has no message for, as text messages in the view's WebSocket, so that they keep their place among
/// the keys. A client that sends none gets none. docs/people.md lists them.
class SideChannel {
public:
    static constexpr Seconds beat_interval{2};

    explicit SideChannel(screens::View& view) : view_(view) {}

    /// Takes a piece of a text message. Throws INVALID_ARGUMENT to end the session.
    void receive(std::string_view piece, bool is_last);
    /// To be called for all that the client sends, RFB included.
    void note_traffic() { heard_ = true; }
    /// To be called at each `beat_interval`.
    void beat();
    /// To be called whenever the view has raised its signal.
    void follow_view();
    /// The next message that is due, or nothing.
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
