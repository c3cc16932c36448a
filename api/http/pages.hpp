#pragma once

#include "api/http/url.hpp"
#include "api/message.hpp"

namespace screenhost::api {

/// Answers a request for the dashboard, the viewer page or one of their files. Returns nothing for any other.
std::optional<Reply> find_page(const Request& request, const Url& url);

}  // namespace screenhost::api
