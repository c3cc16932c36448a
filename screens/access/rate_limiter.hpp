#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "common/time.hpp"

namespace screenhost::screens {

/// For each name, allows a burst of `count` events, and `count` in each `period` after that.
class RateLimiter {
public:
    RateLimiter(int count, Seconds period)
        : period_(period), cost_(std::chrono::microseconds(period) / count) {}

    /// Counts an event, or returns how long to wait before one is allowed.
    std::optional<Seconds> take(const std::string& name, Time now) {
        const std::scoped_lock lock(mutex_);
        Instant& refilled_at = refilled_at_[name];
        refilled_at = std::max<Instant>(refilled_at, now);
        const auto excess = refilled_at + cost_ - (now + period_);
        if (excess > 0s) {
            return std::chrono::ceil<Seconds>(excess);
        }
        refilled_at += cost_;
        return std::nullopt;
    }

    void refund(const std::string& name) {
        const std::scoped_lock lock(mutex_);
        refilled_at_[name] -= cost_;
    }

    /// Forgets the names whose allowance has completely refilled.
    void prune(Time now) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(refilled_at_, [&](const auto& entry) { return entry.second <= now; });
    }

private:
    using Instant = std::chrono::sys_time<std::chrono::microseconds>;

    const Seconds period_;
    const std::chrono::microseconds cost_;
    std::mutex mutex_;
    std::map<std::string, Instant> refilled_at_;
};

}  // namespace screenhost::screens
