#pragma once

#include "common/time.hpp"

namespace screenhost::screens {

/// A clock that starts at the time of day, and runs on evenly even if the system's clock is set.
class SteadyClock : public Clock {
public:
    Time now() const override {
        return start_ + std::chrono::floor<Millis>(std::chrono::steady_clock::now() - began_);
    }

private:
    Time start_ = Clock::now();
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace screenhost::screens
