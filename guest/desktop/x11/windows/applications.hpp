#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"

namespace screenhost::guest::x11 {

/// Finds the application that input goes to, and learns when it has caught up.
class Applications {
public:
    using Which = AwaitApplication::Which;

    Applications(Connection& x, Loop& loop, Server& server);

    /// Calls `then` once the application has read every event that was sent to it before now. A later
    /// call takes the place of this one.
    void await(Which which, Loop::Task then);
    /// Ends the wait of `await`, whose task then never runs.
    void cancel();
    /// Tells `then` whether the focused application has caught up within the limit. Any number of these can
    /// run beside each other and beside `await`.
    void confirm(std::chrono::milliseconds limit, std::function<void(bool)> then);

    /// The top-level window, or none.
    xcb_window_t find(Which which);
    ClassifyFocus::Kind classify(xcb_window_t window);
    void push_focus();

private:
    /// Names a wait, and goes into its pings.
    using Serial = std::uint32_t;

    struct Wait {
        Which which;
        /// How long an application that answers no pings is given.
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
    /// The wait of the last `await`.
    Serial replaceable_ = 0;
};

}  // namespace screenhost::guest::x11
