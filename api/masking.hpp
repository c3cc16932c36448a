#pragma once

#include "api/route.hpp"

namespace screenhost::api {

/// Makes a route that reaches into a guest mask the screen's secrets in its JSON replies and its errors,
/// before they are sent, stored or logged. So its handler need not know which of its texts came from the
/// guest.
void mask_replies_of(Route& route);

}  // namespace screenhost::api
