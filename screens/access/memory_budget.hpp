#pragma once

#include <set>

#include "common/budget.hpp"

namespace screenhost::screens {

/// Limits the total memory that calls use at once, for their bodies, their work and their replies.
class MemoryBudget {
public:
    /// Each call may use this many bytes without reserving them, so most calls never touch the budget. The
    /// limit on connections bounds the total.
    static constexpr std::size_t allowance = 256 << 10;

    explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

    /// One call's part of the budget, given back on destruction. Only one thread may use a Share.
    class Share {
    public:
        explicit Share(MemoryBudget& budget) : budget_(budget) {}
        Share(const Share&) = delete;
        ~Share() { settle(0); }

        /// Waits until the call may use `bytes` for its next step, on top of what it has kept from earlier
        /// steps. Throws RATE_LIMITED on a timeout.
        void reserve(std::size_t bytes, const Budget& patience);
        /// Ends the current step. `bytes` of its memory stay in use, and the rest is given back.
        void keep(std::size_t bytes) { settle(kept_ += bytes); }
        /// Gives back all memory except the reply's `bytes`. Throws RATE_LIMITED if that is more than was
        /// reserved and the budget is used up, since a slow client could tie the memory up indefinitely.
        void keep_only_reply(std::size_t bytes);

    private:
        void settle(std::size_t bytes);

        MemoryBudget& budget_;
        std::size_t kept_ = 0;
        /// The bytes that this call adds to the budget's `used_`.
        std::size_t counted_ = 0;
    };

    std::size_t used() const;
    std::size_t queue_length() const;

private:
    bool has_room(std::size_t counted, std::size_t wanted, std::uint64_t place) const;

    const std::size_t limit_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t used_ = 0;
    /// The part of `used_` that belongs to calls that are waiting for more memory.
    std::size_t used_by_waiting_ = 0;
    std::set<std::uint64_t> waiting_;
    std::uint64_t last_place_ = 0;
};

}  // namespace screenhost::screens
