#pragma once

#include "api/route.hpp"

namespace screenhost::api {

/// The only place from which a handler is run. It checks the request against the route's schemas first.
/// Afterwards, if the route reaches into a guest, it masks the screen's secrets in the reply or the error,
/// and withholds the reply if a person has taken control meanwhile. `handle` calls the handler.
Reply run_handler(const Route& route, Call& call, const std::function<Reply()>& handle);

}  // namespace screenhost::api
