#pragma once

#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Finds the application that input goes to, and learns when it has caught up.
class Applications {
public:
    using Which = AwaitApplication::Which;

    Applications(Connection& x, Loop& loop);

    /// Calls `then` once the application has read every event that was sent to it before now. A later
    /// call takes the place of this one.
    void await(Which which, Loop::Task then);
    /// The same for the focused one, but `then` comes in any case, and soon.
    void await_briefly(Loop::Task then);
    void cancel();
    ClassifyFocus::Kind classify_focus();

private:
    /// The top-level window, or none.
    xcb_window_t find(Which which);
    bool answers_pings(xcb_window_t window);
    void ping(Which which);
    void watch(Which which, xcb_window_t window);
    /// Runs the task later, unless the wait has ended by then.
    void while_waiting(Loop::Task task, std::chrono::milliseconds delay);
    void finish();

    Connection& x_;
    Loop& loop_;
    std::uint32_t serial_ = 1;
    Loop::Task then_;
};

}  // namespace screenhost::guest::x11
