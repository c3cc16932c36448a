#pragma once

#include "guest/wire/frame.hpp"

namespace screenhost::wire {

/// Says which parts of a desktop have started.
struct DesktopParts {
    /// _NET_SUPPORTING_WM_CHECK names a window.
    bool window_manager = false;
    /// A window of type _NET_WM_WINDOW_TYPE_DOCK is viewable.
    bool panel = false;
    /// A window of type _NET_WM_WINDOW_TYPE_DESKTOP is viewable.
    bool wallpaper = false;
};

/// The desktop process answers this request.
struct DescribeDesktop {
    static constexpr Tag tag = 99;
    using Reply = DesktopParts;
};

/// An X11 desktop sends this event at the start of a session, and at each change. Windows never sends it.
struct DesktopState {
    static constexpr Tag tag = 98;
    /// The X server's process id changes when the desktop starts again, as after a crash or logging out. Zero
    /// means unknown.
    std::uint32_t x_server = 0;
    /// A window manager sees each click first, so no click reaches an application while the window manager
    /// hangs.
    bool window_manager_hung = false;
};

}  // namespace screenhost::wire
