#pragma once

#include "fleet/publisher.hpp"
#include "screens/service.hpp"

namespace screenhost::api {

/// Returns the function through which the fleet's directory follows this host's screens and templates.
fleet::Describe directory_entries(screens::Service& service);

}  // namespace screenhost::api
