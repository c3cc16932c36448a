#pragma once

#include "screens/access/gate.hpp"

// An application handles input some time after the desktop has acknowledged it.
namespace screenhost::screens {

/// The longest that a call waits for an application to catch up.
constexpr Millis catch_up_patience = 15s;

/// Replies that are plain text say this in place of `input_pending`.
inline constexpr const char* input_pending_remark =
    "The application has not yet handled this input. Look before you go on.";

/// Waits until the application in front has handled all input so far, and returns false on a timeout. The
/// wait leaves the call time for what follows, and costs nothing if no input was sent since the last wait.
bool await_input_handled(const Pass& pass, Millis limit = catch_up_patience);
/// Works like await_input_handled(), but throws SCREEN_UNAVAILABLE on a timeout.
void require_input_handled(const Pass& pass);
/// Waits until the application in front would not drop input, and returns false if it is still behind. Throws
/// STALE_OBSERVATION if the application is a browser whose new page has not appeared.
bool await_ready_for_input(const Pass& pass);

}  // namespace screenhost::screens
