#pragma once

#include "common/budget.hpp"

namespace screenhost::machine {

/// How long a cancelled call waits for the guest to finish what it was already sent, so that nothing takes
/// effect after the call returns. Requests that cancel calls (taking control, ending a credential) wait
/// equally long for them, and can still answer within 2 s.
constexpr Millis stopped_call_limit = 1700ms;

/// Returns the budget itself or, once it has been stopped, a new budget of `stopped_call_limit`.
inline Budget with_grace_if_stopped(const Budget& budget) {
    return budget.stopped() ? Budget(stopped_call_limit) : budget;
}

}  // namespace screenhost::machine
