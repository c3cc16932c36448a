#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Finds the application that input goes to, and learns when that application has read its input.
class Applications {
public:
    using Which = AwaitApplication::Which;

    Applications(Connection& x, Loop& loop, Server& server);

    /// Calls `then` once the application has read every event that was sent to it so far. A later call
    /// replaces the wait.
    void await(Which which, Loop::Task then);
    /// Ends the wait that await() began, without running its task.
    void cancel();
    /// Tells `then` whether the focused application has caught up within the limit. Any number of
    /// confirmations can run beside each other and beside await().
    void confirm(std::chrono::milliseconds limit, std::function<void(bool)> then);

    /// Returns the application's top-level window, or XCB_NONE.
    xcb_window_t find(Which which);
    ClassifyFocus::Kind classify(xcb_window_t window);
    void push_focus();

private:
    /// A serial identifies a wait, and travels in the wait's pings.
    using Serial = std::uint32_t;

    struct Wait {
        Which which;
        /// An application that does not support pings gets this much time.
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
    /// The last call of await() began this wait.
    Serial replaceable_ = 0;
};

}  // namespace screenhost::guest::x11
