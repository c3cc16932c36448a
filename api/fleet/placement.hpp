#pragma once

#include "api/fleet/forward.hpp"

namespace screenhost::api {

/// Implements Cluster::place_create for a fleet.
Reply place_create(const Forwarding& call, const Json& body, const std::string& key_id,
                   const std::function<Reply()>& here);

}  // namespace screenhost::api
