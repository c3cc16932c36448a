#include "screens/access/rate_limiter.hpp"

#include <algorithm>

namespace screenhost::screens {

RateLimiter::RateLimiter(int count, Seconds period)
    : period_(period), cost_(std::chrono::microseconds(period) / count) {}

std::optional<Seconds> RateLimiter::take(const std::string& name, Time now) {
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

void RateLimiter::refund(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    refilled_at_[name] -= cost_;
}

void RateLimiter::prune(Time now) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(refilled_at_, [&](const auto& entry) { return entry.second <= now; });
}

}  // namespace screenhost::screens
