#pragma once

#include <set>

#include "common/budget.hpp"

namespace screenhost::screens {

/// The memory that calls may have at once, for their bodies, their work and their replies.
class MemoryBudget {
public:
    /// A call has this much without asking, so most calls never touch the budget. The limit on connections
    /// bounds the sum.
    static constexpr std::size_t allowance = 256 << 10;

    explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

    /// One call's part of the budget, which is given back when the share is dropped. Only one thread uses a
    /// share.
    class Share {
    public:
        explicit Share(MemoryBudget& budget) : budget_(budget) {}
        Share(const Share&) = delete;
        ~Share() { settle(0); }

        /// Waits until the call may use this much for its next step, beside what it keeps. Throws
        /// RATE_LIMITED if that does not come in time.
        void reserve(std::size_t bytes, const Budget& patience);
        /// Ends the step, which leaves this much in use.
        void keep(std::size_t bytes) { settle(kept_ += bytes); }
        /// Ends the call's work, which leaves only its reply in use. Throws RATE_LIMITED if the reply needs
        /// more than was reserved while the budget is spent, since a client can take any time to read it.
        void keep_only_reply(std::size_t bytes);

    private:
        void settle(std::size_t bytes);

        MemoryBudget& budget_;
        std::size_t kept_ = 0;
        /// What the budget counts for this call.
        std::size_t counted_ = 0;
    };

    std::size_t used() const;
    /// How many calls are waiting for memory.
    std::size_t queue_length() const;

private:
    bool has_room(std::size_t counted, std::size_t wanted, std::uint64_t place) const;

    const std::size_t limit_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t used_ = 0;
    /// The part of `used_` that belongs to calls which wait for more.
    std::size_t used_by_waiting_ = 0;
    std::set<std::uint64_t> waiting_;
    std::uint64_t last_place_ = 0;
};

}  // namespace screenhost::screens
