#pragma once

#include "common/budget.hpp"

namespace screenhost::machine {

/// A stopped call waits this long for the guest to finish what it has already been sent, so that nothing
/// lands after the call has ended. Taking control and ending a credential wait equally long for the calls
/// that they stop, which leaves them time to answer within 2 s.
constexpr Millis stopped_call_limit = 1700ms;

/// Returns the budget itself or, once it has been stopped, a new budget of `stopped_call_limit`.
inline Budget with_grace_if_stopped(const Budget& budget) {
    return budget.stopped() ? Budget(stopped_call_limit) : budget;
}

}  // namespace screenhost::machine
