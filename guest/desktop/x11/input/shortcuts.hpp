#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Waits for the window manager's keyboard shortcuts to work again after the key map has changed.
///
/// Shortly after any change of the key map, a window manager releases all its shortcuts and grabs them again.
/// A shortcut that is pressed in between goes to the application instead.
class Shortcuts {
public:
    Shortcuts(Connection& x, Loop& loop);

    void key_map_changed() { changed_at_ = std::chrono::steady_clock::now(); }
    /// Calls `then` once the shortcuts work, or after a few seconds.
    void await(Loop::Task then);

private:
    /// Calls `then` once the window manager has handled all earlier events.
    void ask_window_manager(Loop::Task then);

    Connection& x_;
    Loop& loop_;
    xcb_window_t window_;
    std::optional<std::chrono::steady_clock::time_point> changed_at_;
    Loop::Task on_answer_;
};

}  // namespace screenhost::guest::x11
