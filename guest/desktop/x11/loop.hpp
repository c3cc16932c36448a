#pragma once

#include <functional>
#include <mutex>

#include "common/system/fd.hpp"
#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// Runs X events, timers and other threads' tasks one at a time, so that their state needs no locks.
class Loop {
public:
    using Task = std::function<void()>;
    using Listener = std::function<void(const xcb_generic_event_t&)>;

    explicit Loop(Connection& x);

    void listen(Listener listener) { listeners_.push_back(std::move(listener)); }
    /// Queues a task, from any thread. Tasks with no delay run in order.
    void post(Task task, std::chrono::milliseconds delay = 0ms);
    [[noreturn]] void run();

private:
    using Steady = std::chrono::steady_clock;

    bool handle_event();
    bool run_due_task();
    void sleep();

    Connection& x_;
    Fd wakeup_;
    std::vector<Listener> listeners_;
    std::mutex mutex_;
    std::multimap<Steady::time_point, Task> tasks_;
};

}  // namespace screenhost::guest::x11
