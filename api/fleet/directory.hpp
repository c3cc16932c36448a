#pragma once

#include "api/call.hpp"

namespace screenhost::api {

/// This host's screens and templates, for the fleet's directory.
std::vector<Json> directory_entries(screens::Service& service);

}  // namespace screenhost::api
