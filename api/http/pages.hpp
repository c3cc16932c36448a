#pragma once

#include "api/http/url.hpp"
#include "api/message.hpp"

namespace screenhost::api {

/// Serves the dashboard, the viewer page and their assets. Returns nullopt for any other request.
std::optional<Reply> find_page(const Request& request, const Url& url);

}  // namespace screenhost::api
