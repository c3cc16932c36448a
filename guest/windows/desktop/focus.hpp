#pragma once

#include "guest/core/lane.hpp"
#include "guest/desktop/protocol.hpp"

namespace screenhost::guest {

/// Windows cannot say whether an application has read its input, only that it reads messages again. False if
/// it has not by the deadline.
bool await_application(wire::desktop::AwaitApplication::Which which, Instant deadline);
wire::desktop::FocusNews describe_focus();

}  // namespace screenhost::guest
