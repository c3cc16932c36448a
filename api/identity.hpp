#pragma once

#include "api/message.hpp"
#include "screens/service.hpp"

// Who sends a request, and from which site.
namespace screenhost::api {

/// Finds the caller by the bearer key, or else the session cookie. Throws UNAUTHENTICATED or CSRF_REJECTED.
screens::Caller identify(screens::Service& service, const Request& request);

/// Throws CSRF_REJECTED if a page of another site has sent the request.
void refuse_other_origins(const screens::Settings& settings, const Request& request);

/// The URL at which the caller reaches this server, with no slash at the end.
std::string base_url(const screens::Settings& settings, const Request& request);

/// The address that the request came from, also through a proxy on this host.
std::string client_address(const screens::Settings& settings, const Request& request);

/// The value of a Set-Cookie header. An empty token removes the cookie.
std::string session_cookie(const screens::Settings& settings, const Request& request,
                           const std::string& token);

/// Returns an origin as a browser writes it, such as "https://host:8443". Returns nothing unless the URL is
/// http or https, and has no more than a host and a port.
std::optional<std::string> origin_of(const std::string& url);

}  // namespace screenhost::api
