#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "common/time.hpp"

namespace screenhost {

/// How long a blocking call may take: until a deadline, or until someone asks it to stop.
class Budget {
public:
    using Steady = std::chrono::steady_clock;

    explicit Budget(Steady::duration limit, std::stop_token stop = {})
        : Budget(Steady::now() + limit, std::move(stop)) {}
    Budget(Steady::time_point deadline, std::stop_token stop) : deadline_(deadline), stop_(std::move(stop)) {}

    Steady::time_point deadline() const { return deadline_; }
    const std::stop_token& stop_token() const { return stop_; }
    bool stopped() const { return stop_.stop_requested(); }
    bool spent() const { return stopped() || Steady::now() >= deadline_; }
    Millis left() const { return std::max(0ms, std::chrono::ceil<Millis>(deadline_ - Steady::now())); }

    /// Returns this budget, shortened to end no later than `limit` from now.
    Budget at_most(Steady::duration limit) const {
        return {std::min(deadline_, Steady::now() + limit), stop_};
    }

    /// Waits until `ready()`. Returns false if the budget ran out first.
    template <typename Predicate>
    bool wait(std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
              Predicate ready) const {
        return changed.wait_until(lock, stop_, deadline_, std::move(ready));
    }

    /// Sleeps for `duration`. Returns false if the budget ran out.
    bool pause(Steady::duration duration) const {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        at_most(duration).wait(never, lock, [] { return false; });
        return !spent();
    }

private:
    Steady::time_point deadline_;
    std::stop_token stop_;
};

}  // namespace screenhost
