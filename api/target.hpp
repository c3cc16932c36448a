#pragma once

#include <string>
#include <vector>

#include "common/json.hpp"

namespace screenhost::api {

/// A request's path and query, decoded.
struct Target {
    /// With no empty ones, so that a trailing or doubled slash makes no difference.
    std::vector<std::string> segments;
    /// An object of strings.
    Json query;
};

/// Throws INVALID_ARGUMENT.
Target parse_target(std::string_view target);

}  // namespace screenhost::api
