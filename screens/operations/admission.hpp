#pragma once

#include "screens/operations/pool.hpp"

namespace screenhost::screens {

/// Decides whether there is room for one more screen, or for one more to run.
class Admission {
public:
    Admission(const Context& context, const Registry& registry, Pool& pool)
        : context_(context), registry_(registry), pool_(pool) {}

    /// Held from a check until the screen's state counts against it. Likewise from the check that a save or a
    /// deleted screen's disk is there until it is in use, and by whoever removes one.
    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Throws QUOTA_EXCEEDED.
    void check_quota() const;
    /// Throws NO_CAPACITY. The pool's VMs make way.
    void admit(const Resources& wanted);

    using Room = std::shared_ptr<void>;
    /// Keeps this much beside what screens have been promised, for as long as the result lives. Null if it is
    /// not there. It takes the lock itself.
    Room reserve(const Resources& wanted);

private:
    std::vector<Resources> promised();

    const Context& context_;
    const Registry& registry_;
    Pool& pool_;
    std::mutex mutex_;
    /// Those that have expired are free again.
    std::vector<std::weak_ptr<Resources>> reserved_;
};

}  // namespace screenhost::screens
