#pragma once

#include "api/http/http_relay.hpp"
#include "screens/streams/ports.hpp"

// Changes the heads that pass through a port. docs/ports.md lists the changes.
namespace screenhost::api {

/// `url` is the port's, as its visitor knows it.
void edit_for_guest(RequestHead& head, const screens::PortRow& row, const std::string& url);
void edit_for_visitor(ResponseHead& head, const screens::PortRow& row, const std::string& url);

}  // namespace screenhost::api
