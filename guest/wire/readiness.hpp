#pragma once

#include "guest/wire/frame.hpp"

namespace screenhost::wire {

/// Says which parts of a desktop have started.
struct DesktopParts {
    /// Whether a window manager is running. On X11, _NET_SUPPORTING_WM_CHECK then names a window.
    bool window_manager = false;
    /// Whether the panel is shown. On X11, that is a viewable window of type _NET_WM_WINDOW_TYPE_DOCK.
    bool panel = false;
    /// Whether the wallpaper is shown. On X11, that is a viewable window of type _NET_WM_WINDOW_TYPE_DESKTOP.
    bool wallpaper = false;
};

/// Asks which parts of the desktop have started. Answered by the desktop process, not by the helper daemon.
struct DescribeDesktop {
    static constexpr Tag tag = 99;
    using Reply = DesktopParts;
};

/// An X11 guest sends this event when the host connects and whenever a field changes. Windows never does.
struct DesktopState {
    static constexpr Tag tag = 98;
    /// The X server's process id, or zero if unknown. It changes when the desktop restarts, such as after a
    /// crash or a logout.
    std::uint32_t x_server = 0;
    /// Whether the window manager has stopped responding. Every click passes through the window manager, so
    /// no click reaches an application while this is true.
    bool window_manager_hung = false;
};

}  // namespace screenhost::wire
