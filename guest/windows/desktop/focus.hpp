#pragma once

#include "guest/core/lane.hpp"
#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {

/// Waits until the application reads messages again, since Windows cannot say whether an application has read
/// its input. Returns false if the deadline passes first.
bool await_application(wire::desktop::AwaitApplication::Which which, Instant deadline);
wire::desktop::FocusNews describe_focus();

}  // namespace screenhost::guest
