#pragma once

#include "screens/access/gate.hpp"
#include "screens/reading/screenshots.hpp"

// Waits for an application to handle input, which happens some time after the desktop has acknowledged it.
namespace screenhost::screens {

/// The longest that a call waits for an application to catch up.
constexpr Millis catch_up_patience = 15s;

/// Plain-text replies include this sentence in place of the `input_pending` field.
inline constexpr const char* input_pending_remark =
    "The application has not yet handled this input. Look before you go on.";

inline Budget share_for_waiting(const Pass& pass, Millis limit) {
    return pass.budget().at_most(std::min<Millis>(limit, pass.budget().left() * 3 / 5));
}

/// Waits until the application in front has handled all input so far, and returns false on a timeout. Uses at
/// most 3/5 of the call's remaining time, and costs nothing if no input was sent since the last wait.
inline bool await_input_handled(const Pass& pass, Millis limit = catch_up_patience) {
    return pass.machine().input().await_handled(share_for_waiting(pass, limit));
}

/// Works like await_input_handled(), but throws SCREEN_UNAVAILABLE on a timeout.
inline void require_input_handled(const Pass& pass) {
    if (!await_input_handled(pass)) {
        pass.check();
        throw unavailable(
            "The application in front has not yet handled all input, so the answer could be out of date. Try "
            "again once it responds.");
    }
}

/// Waits until the application in front would not drop input, and returns false if it is still behind. Throws
/// STALE_OBSERVATION if the application is a browser whose new page has not appeared.
inline bool await_ready_for_input(const Pass& pass) {
    const machine::Readiness readiness =
        pass.machine().input().await_readiness(share_for_waiting(pass, catch_up_patience));
    pass.check();
    if (readiness == machine::Readiness::Loading) {
        throw stale(
            "The browser is still loading a page, which would not get this input, so nothing was done. "
            "Take a new screenshot.");
    }
    return readiness == machine::Readiness::Ready;
}

}  // namespace screenhost::screens
