#pragma once

#include "guest/core/lane.hpp"
#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {

/// Waits until the application responds to a message. This stands in for knowing that it has read its input,
/// which Windows cannot report. Returns false if the deadline passes first.
bool await_application(wire::desktop::AwaitApplication::Which which, Instant deadline);
wire::desktop::FocusNews describe_focus();

}  // namespace screenhost::guest
