#include "api/identity.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::api {
namespace {

const std::string cookie_prefix = std::string(session_cookie_name) + "=";

std::string session_token(const Request& request) {
    for (const std::string& part : split(request.header("cookie"), ';')) {
        if (const std::string cookie = boost::trim_copy(part); cookie.starts_with(cookie_prefix)) {
            return cookie.substr(cookie_prefix.size());
        }
    }
    return "";
}

bool is_own_origin(const screens::Settings& settings, const Request& request) {
    const std::optional<std::string> origin = origin_of(request.header("origin"));
    if (!settings.public_url.empty()) {
        return origin == settings.public_url;
    }
    const std::string host = request.header("host");
    return origin && (origin == origin_of("http://" + host) || origin == origin_of("https://" + host));
}

Error csrf_rejected(const std::string& cause, const screens::Settings& settings, const Request& request) {
    return {
        Code::CsrfRejected,
        fmt::format(
            "{} This server takes such requests only from {}. Behind a proxy, start it with --public-url.",
            cause, base_url(settings, request))};
}

}  // namespace

std::optional<std::string> origin_of(const std::string& url) {
    const auto parsed = boost::urls::parse_absolute_uri(url);
    if (!parsed) {
        return std::nullopt;
    }
    const std::string scheme = lower_case(std::string(parsed->scheme()));
    const std::string path(parsed->encoded_path());
    if ((scheme != "http" && scheme != "https") || parsed->encoded_host().empty() || parsed->has_userinfo() ||
        parsed->has_query() || (!path.empty() && path != "/")) {
        return std::nullopt;
    }
    const std::string port(parsed->port());
    if (!port.empty() && parse_int(port).value_or(65'536) > 65'535) {
        return std::nullopt;
    }
    const bool usual = port.empty() || port == (scheme == "https" ? "443" : "80");
    return scheme + "://" + lower_case(std::string(parsed->encoded_host())) + (usual ? "" : ":" + port);
}

std::string base_url(const screens::Settings& settings, const Request& request) {
    return !settings.public_url.empty()
               ? settings.public_url
               : origin_of("http://" + request.header("host")).value_or("http://localhost");
}

std::string client_address(const screens::Settings& settings, const Request& request) {
    const bool proxied =
        !settings.public_url.empty() && (request.peer.starts_with("127.") || request.peer == "::1");
    // The proxy adds the last entry. The client could have made up the others.
    const std::string forwarded = boost::trim_copy(split(request.header("x-forwarded-for"), ',').back());
    return proxied && !forwarded.empty() ? clip(forwarded, 64) : request.peer;
}

void refuse_other_origins(const screens::Settings& settings, const Request& request) {
    if (const std::string origin = request.header("origin");
        !origin.empty() && !is_own_origin(settings, request)) {
        throw csrf_rejected(fmt::format("The request comes from a page at {}.", clip(origin, 100)), settings,
                            request);
    }
}

screens::Caller identify(screens::Service& service, const Request& request) {
    const std::string header = request.header("authorization");
    const std::size_t space = header.find(' ');
    const bool bearer = lower_case(header.substr(0, space)) == "bearer";
    // A non-Bearer Authorization header may be meant for a proxy, so it does not override the cookie.
    if (const std::string token = session_token(request); !bearer && !token.empty()) {
        screens::Caller person = service.credentials.authenticate_session(token);
        const screens::Settings& settings = service.context.settings;
        refuse_other_origins(settings, request);
        // An image or a frame sends no Origin. A port's page can be on the same site, and then has the cookie
        // sent.
        if (const std::string site = request.header("sec-fetch-site");
            site == "same-site" || site == "cross-site") {
            throw csrf_rejected("The request comes from a page at another address.", settings, request);
        }
        if (request.method != "GET" && request.header("origin").empty()) {
            throw csrf_rejected("A request with a cookie that changes anything needs an Origin header.",
                                settings, request);
        }
        return person;
    }
    if (!header.empty() && !bearer) {
        throw screens::unauthenticated("malformed", "The Authorization header must be 'Bearer KEY'.");
    }
    return service.credentials.authenticate_key(
        header.substr(std::min(header.find_first_not_of(' ', space), header.size())));
}

std::string session_cookie(const screens::Settings& settings, const Request& request,
                           const std::string& token) {
    const bool secure =
        settings.public_url.starts_with("https:") || request.header("origin").starts_with("https:");
    return fmt::format("{}{}; Path=/v1; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_prefix, token,
                       token.empty() ? 0 : Seconds(screens::SignIn::session_life).count(),
                       secure ? "; Secure" : "");
}

}  // namespace screenhost::api
