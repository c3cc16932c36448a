#pragma once

#include "screens/access/gate.hpp"

// An application handles input some time after the desktop has acknowledged it.
namespace screenhost::screens {

/// The longest that a call waits for an application to catch up.
constexpr Millis catch_up_patience = 15s;

/// For replies that have words in the place of `input_pending`.
inline constexpr const char* input_pending_remark =
    "The application has not yet handled this input. Look before you go on.";

/// Waits until the application in front has handled all input so far, and leaves the call time for what
/// follows. False if it has not. It costs nothing if there has been no input since the last wait.
bool await_input_handled(const Pass& pass, Millis limit = catch_up_patience);
/// The same, but throws SCREEN_UNAVAILABLE if it has not.
void require_input_handled(const Pass& pass);
/// Waits until the application in front would not drop input. False if it is still behind. Throws
/// STALE_OBSERVATION if it is a browser whose new page has not appeared.
bool await_ready_for_input(const Pass& pass);

}  // namespace screenhost::screens
