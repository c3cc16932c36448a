#pragma once

#include <map>
#include <mutex>
#include <string>

#include "common/time.hpp"

namespace screenhost::screens {

/// For each name, allows a burst of `count` events, and `count` in each `period` after that.
class RateLimiter {
public:
    RateLimiter(int count, Seconds period);

    /// Counts an event, or returns how long to wait before one is allowed.
    std::optional<Seconds> take(const std::string& name, Time now);
    /// Takes back the last event that was counted.
    void refund(const std::string& name);
    /// Forgets the names that have their whole burst again.
    void prune(Time now);

private:
    using Instant = std::chrono::sys_time<std::chrono::microseconds>;

    const Seconds period_;
    const std::chrono::microseconds cost_;
    std::mutex mutex_;
    std::map<std::string, Instant> refilled_at_;
};

}  // namespace screenhost::screens
