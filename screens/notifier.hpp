#pragma once

#include "common/budget.hpp"

namespace screenhost::screens {

/// Wakes long-polling calls, so that they check again the condition that they are waiting for.
class Notifier {
public:
    void notify() {
        const std::scoped_lock lock(mutex_);
        ++version_;
        changed_.notify_all();
    }

    /// Calls `ready`, with no lock held, now and after each notify(), until it is true or the budget ends.
    template <typename Predicate>
    bool wait(const Budget& budget, Predicate ready) {
        std::unique_lock lock(mutex_);
        for (;;) {
            const std::uint64_t seen = version_;
            lock.unlock();
            if (ready()) {
                return true;
            }
            lock.lock();
            if (budget.spent() || !budget.wait(changed_, lock, [&] { return version_ != seen; })) {
                return false;
            }
        }
    }

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::uint64_t version_ = 0;
};

}  // namespace screenhost::screens
