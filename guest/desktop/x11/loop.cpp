#include "guest/desktop/x11/loop.hpp"

#include <array>
#include <cstdio>

#include <poll.h>
#include <sys/eventfd.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest::x11 {

Loop::Loop(Connection& x)
    : x_(x), wakeup_(checked(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "Cannot make an eventfd")) {}

void Loop::post(Task task, std::chrono::milliseconds delay) {
    {
        const std::lock_guard lock(mutex_);
        tasks_.emplace(Steady::now() + delay, std::move(task));
    }
    ::eventfd_write(wakeup_.get(), 1);
}

void Loop::run() {
    while (true) {
        try {
            // Flush before polling. A flush can read events into xcb's queue, and sleep() would miss those.
            xcb_flush(x_.get());
            const bool handled = handle_event();
            x_.exit_if_lost();
            if (!run_due_task() && !handled) {
                sleep();
            }
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
        }
    }
}

bool Loop::handle_event() {
    const Owned<xcb_generic_event_t> event(xcb_poll_for_event(x_.get()));
    if (event) {
        for (const Listener& listener : listeners_) {
            listener(*event);
        }
    }
    return event != nullptr;
}

bool Loop::run_due_task() {
    std::unique_lock lock(mutex_);
    if (tasks_.empty() || tasks_.begin()->first > Steady::now()) {
        return false;
    }
    const Task task = std::move(tasks_.extract(tasks_.begin()).mapped());
    lock.unlock();
    task();
    return true;
}

void Loop::sleep() {
    eventfd_t ignored = 0;
    ::eventfd_read(wakeup_.get(), &ignored);
    int limit = -1;
    if (const std::lock_guard lock(mutex_); !tasks_.empty()) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(tasks_.begin()->first - Steady::now());
        limit = static_cast<int>(std::max(left, 0ms).count());
    }
    std::array<pollfd, 2> watched{
        {{xcb_get_file_descriptor(x_.get()), POLLIN, 0}, {wakeup_.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), limit);
}

}  // namespace screenhost::guest::x11
