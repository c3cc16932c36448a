#pragma once

#include "screens/notifier.hpp"

namespace screenhost::fleet {

/// Times the rests between a member's chores by the injected clock.
class Pacer {
public:
    Pacer(const Clock& clock, std::stop_token stop) : clock_(clock), stop_(std::move(stop)) {}

    Time now() const { return clock_.now(); }

    /// etcd's leases run out in real time, so a rest never lasts longer in real time than it should by the
    /// clock.
    void rest_until(Time due) {
        moved_.wait(Budget(due - now(), stop_), [&] { return now() >= due; });
    }

    /// For whoever has moved the clock.
    void tick() { moved_.notify(); }

private:
    const Clock& clock_;
    const std::stop_token stop_;
    screens::Notifier moved_;
};

}  // namespace screenhost::fleet
