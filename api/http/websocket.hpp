#pragma once

#include <boost/beast/http/fields.hpp>
#include <boost/beast/http/message.hpp>

#include "api/message.hpp"
#include "common/system/fd.hpp"

namespace screenhost::api {

/// Completes the WebSocket handshake, and serves `reply.conversation` until it or the connection ends.
void serve_websocket(const Fd& socket, const boost::beast::http::request_header<>& request, Reply reply);

}  // namespace screenhost::api
