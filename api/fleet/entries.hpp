#pragma once

#include "fleet/publisher.hpp"
#include "screens/service.hpp"

namespace screenhost::api {

/// Returns the callback that the fleet polls for changes to this host's screens and templates.
fleet::Describe directory_entries(screens::Service& service);

}  // namespace screenhost::api
