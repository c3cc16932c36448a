#pragma once

#include "api/message.hpp"
#include "api/url.hpp"

namespace screenhost::api {

/// The dashboard, the viewer page or one of their files, if that is what the request asks for.
std::optional<Reply> find_page(const Request& request, const Url& url);

}  // namespace screenhost::api
