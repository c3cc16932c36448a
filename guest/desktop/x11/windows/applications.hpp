#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Finds the application that input goes to, and learns when that application has read its input.
class Applications {
public:
    using Which = AwaitApplication::Which;

    Applications(Connection& x, Loop& loop, Server& server);

    /// Calls `then` once the application has read every event sent to it so far. Calling await() again
    /// cancels the earlier wait.
    void await(Which which, Loop::Task then);
    /// Ends the wait that await() began, without running its task.
    void cancel();
    /// Calls `then(true)` once the focused application has read its input, or `then(false)` after `limit`.
    /// Several of these waits can run at once, and they do not affect await().
    void confirm(std::chrono::milliseconds limit, std::function<void(bool)> then);

    /// Returns the application's top-level window, or XCB_NONE.
    xcb_window_t find(Which which);
    ClassifyFocus::Kind classify(xcb_window_t window);
    void push_focus();

private:
    /// Identifies a wait. It is sent in each _NET_WM_PING, so that the reply can be matched to the wait.
    using Serial = std::uint32_t;

    struct Wait {
        Which which;
        /// How long to wait instead, if the application does not support _NET_WM_PING.
        std::chrono::milliseconds grace;
        std::function<void(bool caught_up)> then;
    };

    Serial begin(Wait wait);
    void watch(Serial serial, std::optional<xcb_window_t> pinged);
    void finish(Serial serial, bool caught_up);

    Connection& x_;
    Loop& loop_;
    Server& server_;
    std::map<Serial, Wait> waits_;
    Serial last_serial_ = 0;
    /// The wait that the latest await() began, which cancel() or the next await() ends.
    Serial replaceable_ = 0;
};

}  // namespace screenhost::guest::x11
