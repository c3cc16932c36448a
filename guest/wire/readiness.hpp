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

}  // namespace screenhost::wire
