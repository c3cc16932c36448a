#pragma once

#include "common/projection.hpp"
#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// Asks the server for an event at each change that read_projection() can tell of. Returns the code of the
/// first of RandR's events; nothing on a server without RandR.
std::optional<std::uint8_t> select_projection_events(Connection& x);

/// Nothing if the display shows the desktop pixel for pixel, or is off.
std::optional<Projection> read_projection(Connection& x);

}  // namespace screenhost::guest::x11
