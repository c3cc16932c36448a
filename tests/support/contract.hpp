#pragma once

#include "cli/http/http_client.hpp"

namespace screenhost::test {

const Json& openapi();

/// Throws unless the reply is one that the OpenAPI file describes for this call, with no field
/// that the file lacks.
void check_reply(const std::string& method, const std::string& path, const cli::HttpReply& reply);

/// Throws unless the file allows this JSON body for the call.
void check_request(const std::string& method, const std::string& path, const Json& body);

}  // namespace screenhost::test
