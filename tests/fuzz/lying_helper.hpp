#pragma once

#include "machine/guest/desktop_link.hpp"
#include "tests/fuzz/peer.hpp"

namespace screenhost::fuzz {

/// A guest's helper that says what it is told to, and the host's real link to it.
class LyingHelper {
public:
    /// Requests get these payloads in turn, and then the last again.
    void reply_with(wire::Kind kind, std::vector<std::string> payloads);
    /// Returns once the host has taken it.
    void send_event(wire::Tag tag, std::string_view payload);

    machine::DesktopLink& desktop() { return desktop_; }

private:
    void serve(const Fd& stream);
    std::string answer(const wire::Frame& frame);

    std::mutex mutex_;
    wire::Kind kind_ = wire::Kind::Reply;
    std::deque<std::string> payloads_;
    Peer peer_{[this](const Fd& stream) { serve(stream); }};
    machine::DesktopLink desktop_{peer_.path(), {}};
};

}  // namespace screenhost::fuzz
