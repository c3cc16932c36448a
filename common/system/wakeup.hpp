#pragma once

#include <poll.h>
#include <sys/eventfd.h>

#include "common/error.hpp"
#include "common/system/fd.hpp"

namespace screenhost {

/// Lets any thread wake one that waits in poll(2).
class Wakeup {
public:
    Wakeup() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (!event_) {
            throw errno_error("Cannot create an eventfd");
        }
    }

    void wake() const { ::eventfd_write(event_.get(), 1); }

    /// Call this before looking at the state that wake() announces.
    void clear() const {
        eventfd_t count = 0;
        ::eventfd_read(event_.get(), &count);
    }

    pollfd watched() const { return {event_.get(), POLLIN, 0}; }

private:
    const Fd event_;
};

}  // namespace screenhost
