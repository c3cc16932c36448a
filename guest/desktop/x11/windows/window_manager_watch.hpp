#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Learns whether the window manager answers, by asking it to move a window that is never shown.
class WindowManagerWatch {
public:
    WindowManagerWatch(Connection& x, Loop& loop);

    /// Returns whether the window manager is hung, or false if there is none. Call this at each heartbeat.
    /// Time is counted in calls, not seconds, so a pause of the whole guest does not look like a hang.
    bool check_hung();

private:
    Connection& x_;
    const xcb_window_t window_;
    pid_t manager_ = 0;
    std::uint32_t beats_ = 0;
    /// Counts the heartbeats since the oldest unanswered request. It is empty when every request has been
    /// answered.
    std::optional<int> silent_beats_;
};

}  // namespace screenhost::guest::x11
