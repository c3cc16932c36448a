#pragma once

#include "cli/http/web_socket.hpp"

namespace screenhost::cli {

/// Carries bytes between two local descriptors and a tunnel that has `half_close`, until both directions have
/// ended. Returns false if the local side has failed first. Throws if the tunnel has.
bool relay_tunnel(WebSocket& tunnel, int input, int output);

}  // namespace screenhost::cli
