#pragma once

#include "api/message.hpp"
#include "screens/service.hpp"

// Works out who sent a request, and from which web origin.
namespace screenhost::api {

inline constexpr std::string_view session_cookie_name = "screenhost_session";

/// Identifies the caller by API key, or else by session cookie. Throws UNAUTHENTICATED or CSRF_REJECTED.
screens::Caller identify(screens::Service& service, const Request& request);

/// Throws CSRF_REJECTED if a page of another site has sent the request.
void refuse_other_origins(const screens::Settings& settings, const Request& request);

/// The URL at which the caller reaches this server, with no slash at the end.
std::string base_url(const screens::Settings& settings, const Request& request);

/// Returns the client's IP address. Behind a proxy on this host, it is taken from X-Forwarded-For.
std::string client_address(const screens::Settings& settings, const Request& request);

/// The value of a Set-Cookie header. An empty token removes the cookie.
std::string session_cookie(const screens::Settings& settings, const Request& request,
                           const std::string& token);

/// Returns an origin as a browser writes it, such as "https://host:8443". Returns nothing unless the URL is
/// http or https, and has no more than a host and a port.
std::optional<std::string> origin_of(const std::string& url);

}  // namespace screenhost::api
