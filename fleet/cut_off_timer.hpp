#pragma once

#include "common/chores.hpp"
#include "screens/service.hpp"

namespace screenhost::fleet {

/// Limits how long this host accepts API keys and sign-ins while it is cut off from the fleet, and so could
/// miss a revocation. Restarting the server does not extend the limit.
class CutOffTimer {
public:
    CutOffTimer(screens::Service& service, Seconds limit)
        : credentials_(service.credentials), context_(service.context), limit_(limit) {
        // No limit applies before the host has joined, since no other host can revoke its API keys.
        if (!context_.store.is_in_fleet()) {
            return;
        }
        if (const std::optional<Time> stored = parse_time(context_.store.read_setting(in_touch_setting))) {
            const Millis age = std::max(0ms, context_.clock.now() - *stored);
            credentials_.trust_until(context_.steady.now() - age + limit);
        } else {
            restart();
        }
    }

    /// Restarts the timer. Call this whenever the host has confirmed that it has missed no revocation.
    void restart() {
        credentials_.trust_until(context_.steady.now() + limit_);
        if (const Time now = context_.clock.now(); std::chrono::abs(now - stored_.load()) >= limit_ / 20) {
            stored_ = now;
            best_effort("store when this host was last in touch with the fleet",
                        [&] { context_.store.put_setting(in_touch_setting, format_time(now)); });
        }
    }

private:
    static constexpr const char* in_touch_setting = "fleet_in_touch_at";

    screens::Credentials& credentials_;
    const screens::Context& context_;
    const Seconds limit_;
    std::atomic<Time> stored_;
};

}  // namespace screenhost::fleet
