#include "screens/access/memory_budget.hpp"

#include "common/error.hpp"

namespace screenhost::screens {
namespace {

Error no_memory_for_call() {
    return Error(Code::RateLimited,
                 "Other calls are using all the memory that the server allows them (--call-memory-mb). Try "
                 "again shortly, or with fewer large calls at once.")
        .retry_after(1s);
}

}  // namespace

bool MemoryBudget::has_room(std::size_t counted, std::size_t wanted, std::uint64_t place) const {
    // Large calls must leave a quarter of the budget free, so ordinary screenshots do not wait for them.
    const std::size_t ceiling = wanted <= limit_ / 16 ? limit_ : limit_ - limit_ / 4;
    // If all used memory belongs to waiting calls, none will ever be freed, so the first may go ahead.
    const bool stuck = used_ == used_by_waiting_ && place == *waiting_.begin();
    return used_ - counted + wanted <= ceiling || stuck;
}

std::size_t MemoryBudget::used() const {
    const std::scoped_lock lock(mutex_);
    return used_;
}

std::size_t MemoryBudget::queue_length() const {
    const std::scoped_lock lock(mutex_);
    return waiting_.size();
}

void MemoryBudget::Share::reserve(std::size_t bytes, const Budget& patience) {
    const std::size_t wanted = kept_ + bytes;
    if (wanted <= std::max(allowance, counted_)) {
        return;
    }
    std::unique_lock lock(budget_.mutex_);
    const std::uint64_t place = ++budget_.last_place_;
    budget_.waiting_.insert(place);
    budget_.used_by_waiting_ += counted_;
    budget_.changed_.notify_all();
    const bool granted =
        patience.wait(budget_.changed_, lock, [&] { return budget_.has_room(counted_, wanted, place); });
    budget_.waiting_.erase(place);
    budget_.used_by_waiting_ -= counted_;
    if (!granted) {
        budget_.changed_.notify_all();
        throw no_memory_for_call();
    }
    budget_.used_ += wanted - std::exchange(counted_, wanted);
}

void MemoryBudget::Share::keep_only_reply(std::size_t bytes) {
    if (bytes > std::max(allowance, counted_) && budget_.used() >= budget_.limit_) {
        throw no_memory_for_call();
    }
    settle(kept_ = bytes);
}

void MemoryBudget::Share::settle(std::size_t bytes) {
    const std::size_t counted = bytes > allowance ? bytes : 0;
    if (counted != counted_) {
        const std::scoped_lock lock(budget_.mutex_);
        budget_.used_ = budget_.used_ - std::exchange(counted_, counted) + counted;
        budget_.changed_.notify_all();
    }
}

}  // namespace screenhost::screens
