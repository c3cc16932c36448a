#include "api/ports/port_headers.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "api/fleet/forward.hpp"
#include "api/identity.hpp"
#include "api/ports/port_address.hpp"
#include "common/text.hpp"

namespace screenhost::api {
namespace {

using HeaderName = boost::beast::http::field;

/// If the header's address is `from` or lies below it, makes it begin with `to` instead.
void rebase(boost::beast::http::fields& head, HeaderName name, const std::string& from,
            const std::string& to) {
    const std::string value(head[name]);
    const bool is_below =
        value.size() == from.size() ||
        (value.size() > from.size() && std::string_view("/?#").find(value[from.size()]) != std::string::npos);
    if (is_below && lower_case(value.substr(0, from.size())) == from) {
        head.set(name, to + value.substr(from.size()));
    }
}

bool is_session_cookie(std::string_view cookie) {
    return boost::trim_copy(std::string(cookie.substr(0, cookie.find('=')))) == session_cookie_name;
}

/// Replaces the values of a header that may be repeated. `change` returns the new value, or "" for none.
void change_each(boost::beast::http::fields& head, HeaderName name,
                 const std::function<std::string(const std::string&)>& change) {
    std::vector<std::string> values;
    for (auto [each, end] = head.equal_range(name); each != end; ++each) {
        values.push_back(change(std::string(each->value())));
    }
    head.erase(name);
    std::erase(values, "");
    for (const std::string& value : values) {
        head.insert(name, value);
    }
}

}  // namespace

void edit_for_guest(RequestHead& head, const screens::PortRow& row, const std::string& url) {
    const std::string host = fmt::format("localhost:{}", row.port);
    head.set(HeaderName::host, host);
    rebase(head, HeaderName::origin, url, "http://" + host);
    rebase(head, HeaderName::referer, url, "http://" + host);
    for (const char* name : {port_token_header, forwarded_header, "x-forwarded-proto"}) {
        head.erase(name);
    }
    change_each(head, HeaderName::cookie, [](const std::string& value) {
        std::vector<std::string> cookies = split(value, ';');
        std::erase_if(cookies, is_session_cookie);
        return boost::trim_copy(fmt::format("{}", fmt::join(cookies, ";")));
    });
}

void edit_for_visitor(ResponseHead& head, const screens::PortRow& row, const std::string& url) {
    for (const char* host : {"localhost", "127.0.0.1", "[::1]"}) {
        rebase(head, HeaderName::location, fmt::format("http://{}:{}", host, row.port), url);
    }
    change_each(head, HeaderName::set_cookie,
                [](const std::string& value) { return is_session_cookie(value) ? "" : value; });
    if (row.access == screens::PortAccess::Token) {
        // This URL is in the dashboard's origin. A browser's extension could add the token to its requests.
        head.insert("Content-Security-Policy", "sandbox");
    } else if (head.count("Referrer-Policy") == 0) {
        head.set("Referrer-Policy", "same-origin");
    }
}

}  // namespace screenhost::api
