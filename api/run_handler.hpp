#pragma once

#include "api/route.hpp"

namespace screenhost::api {

/// Checks the request against the route's schemas, and then calls `handle`. Every handler is run through
/// here. If the route reaches into a guest, this also masks the screen's secrets in the reply or error, and
/// withholds the reply if a person has taken control meanwhile.
Reply run_handler(const Route& route, Call& call, const std::function<Reply()>& handle);

}  // namespace screenhost::api
