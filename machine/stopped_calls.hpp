#pragma once

#include "common/time.hpp"

namespace screenhost::machine {

/// How long a call that has been stopped waits for the guest to finish what it has already been handed, so
/// that nothing lands after the call has ended. Taking control and ending a credential wait as long for the
/// calls that they stop, which leaves them time to answer within 2 s.
constexpr Millis stopped_call_limit = 1700ms;

}  // namespace screenhost::machine
