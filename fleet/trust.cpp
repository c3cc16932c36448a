#include "fleet/trust.hpp"

#include "common/scope_guard.hpp"

namespace screenhost::fleet {
namespace {

constexpr const char* in_touch_setting = "fleet_in_touch_at";

}  // namespace

Trust::Trust(screens::Service& service, Seconds limit) : service_(service), limit_(limit) {
    const screens::Context& context = service.context;
    // Until a host has joined, no other can revoke its keys.
    if (!context.store.is_in_fleet()) {
        return;
    }
    if (const std::optional<Time> stored = parse_time(context.store.read_setting(in_touch_setting))) {
        const Millis age = std::max(0ms, context.clock.now() - *stored);
        service.credentials.trust_until(context.steady.now() - age + limit);
    } else {
        renew();
    }
}

void Trust::renew() {
    const screens::Context& context = service_.context;
    service_.credentials.trust_until(context.steady.now() + limit_);
    if (const Time now = context.clock.now(); std::chrono::abs(now - stored_.load()) >= limit_ / 20) {
        stored_ = now;
        const ScopeGuard even_on_a_full_disk(
            [&] { context.store.put_setting(in_touch_setting, format_time(now)); });
    }
}

}  // namespace screenhost::fleet
