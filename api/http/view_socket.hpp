#pragma once

#include <boost/beast/http/fields.hpp>
#include <boost/beast/http/message.hpp>

#include "api/message.hpp"
#include "common/system/fd.hpp"

namespace screenhost::api {

/// Accepts a WebSocket with the reply's headers, and carries the reply's view until either one ends.
void serve_view(const Fd& socket, const boost::beast::http::request_header<>& request, const Reply& reply);

}  // namespace screenhost::api
