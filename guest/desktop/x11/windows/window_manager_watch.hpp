#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Learns whether the window manager answers, by asking it to move a window that is never shown.
class WindowManagerWatch {
public:
    WindowManagerWatch(Connection& x, Loop& loop);

    /// To be called at each heartbeat. Counting those, and not seconds, does not blame the window manager for
    /// a time in which the whole guest stood still. False if there is no window manager.
    bool check_hung();

private:
    Connection& x_;
    const xcb_window_t window_;
    pid_t manager_ = 0;
    std::uint32_t beats_ = 0;
    /// The beats since the oldest request that has no answer; nothing if all have one.
    std::optional<int> silent_beats_;
};

}  // namespace screenhost::guest::x11
