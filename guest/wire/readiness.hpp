#pragma once

#include "guest/wire/frame.hpp"

namespace screenhost::wire {

/// How far a desktop has come in starting.
struct DesktopParts {
    /// _NET_SUPPORTING_WM_CHECK names a window.
    bool window_manager = false;
    /// A window of type _NET_WM_WINDOW_TYPE_DOCK is viewable.
    bool panel = false;
    /// A window of type _NET_WM_WINDOW_TYPE_DESKTOP is viewable.
    bool wallpaper = false;
};

/// For the desktop process.
struct DescribeDesktop {
    static constexpr Tag tag = 99;
    using Reply = DesktopParts;
};

/// Event: sent at the start of a session, and at each change. Only an X11 desktop sends it.
struct DesktopState {
    static constexpr Tag tag = 98;
    /// It changes when the desktop's session starts again, as after a crash or logging out. Zero if unknown.
    std::uint32_t x_server = 0;
    /// A window manager sees each click first, so none arrives while it does not answer.
    bool window_manager_hung = false;
};

}  // namespace screenhost::wire
