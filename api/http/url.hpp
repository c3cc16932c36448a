#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/json.hpp"

namespace screenhost::api {

/// A request's path and query, decoded.
struct Url {
    /// The path's parts. Empty parts are left out, so a trailing or doubled slash makes no difference.
    std::vector<std::string> segments;
    /// The query parameters, as a JSON object whose values are strings.
    Json query;
};

/// Throws INVALID_ARGUMENT.
Url parse_url(std::string_view target);
/// Fills in the parameters of a path such as "/v1/screens/{screen_id}", and appends the query.
std::string make_url(std::string path, const std::map<std::string, std::string>& parameters,
                     const Json& query);

std::string percent_encode(std::string_view text);
/// Throws INVALID_ARGUMENT unless the result is UTF-8.
std::string percent_decode(const std::string& text, bool plus_is_space = false);

}  // namespace screenhost::api
