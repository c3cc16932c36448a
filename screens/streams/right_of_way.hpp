#pragma once

#include <condition_variable>
#include <mutex>

#include "common/budget.hpp"

namespace screenhost::screens {

/// Lets a screen's input go ahead of its transfers, which would otherwise fill the helper's port and keep the
/// processors busy. A transfer waits only at the start of a batch, so a long batch does not stall it.
class RightOfWay {
public:
    static constexpr std::chrono::milliseconds longest_wait{20};
    /// A smaller piece is no bulk, and someone may be waiting for it.
    static constexpr std::size_t least_bulk_bytes = 16 << 10;

    /// Call these around a batch of input.
    void claim() {
        const std::scoped_lock lock(mutex_);
        claimed_until_ = Budget::Steady::now() + longest_wait;
    }

    void release() {
        const std::scoped_lock lock(mutex_);
        claimed_until_ = {};
        released_.notify_all();
    }

    /// Call this for each piece that a transfer moves.
    void give_way(std::size_t piece_bytes) {
        std::unique_lock lock(mutex_);
        if (const auto until = claimed_until_; piece_bytes >= least_bulk_bytes && until != Time()) {
            released_.wait_until(lock, until, [&] { return claimed_until_ != until; });
        }
    }

private:
    using Time = Budget::Steady::time_point;

    std::mutex mutex_;
    std::condition_variable released_;
    Time claimed_until_;
};

}  // namespace screenhost::screens
