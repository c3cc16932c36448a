#include "api/ports/port_address.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::api {
namespace {

constexpr std::string_view port_path = "/ports/";
constexpr std::string_view port_token_prefix = "pt_";
constexpr std::string_view screen_id_prefix = "scr_";

std::string port_name(const screens::PortRow& row, const std::string& secret) {
    return fmt::format("{}-{}-{}", row.port, row.screen_id.substr(screen_id_prefix.size()), secret);
}

std::optional<PortName> parse_port_name(std::string_view text) {
    const std::vector<std::string> parts = split(lower_case(text), '-');
    const std::optional<std::int64_t> port = parse_int(parts.front());
    if (parts.size() != 3 || !port || *port > 65'535 || parts[2].size() != screens::Ports::secret_length) {
        return std::nullopt;
    }
    PortName name{static_cast<int>(*port), std::string(screen_id_prefix) + parts[1], parts[2]};
    return is_id(name.screen_id, "scr") ? std::optional(name) : std::nullopt;
}

/// Comparing hashes takes a time that says nothing about the secret.
bool names(const PortName& name, const screens::PortRow& row, const std::string& secret) {
    return name.port == row.port && name.screen_id == row.screen_id &&
           secret_hash(name.secret) == secret_hash(secret);
}

/// A client may send the token with all its requests. Its calls to the API must not then go to the guest.
bool is_for_the_api(const std::string& target) {
    const std::size_t start = std::min(target.find_first_not_of('/'), target.size());
    const std::string first = lower_case(target.substr(start, target.find_first_of("/?", start) - start));
    return first == "v1" || first == "mcp";
}

Error token_refusal(bool is_missing) {
    return is_missing ? screens::unauthenticated("missing",
                                                 "This port needs its token in the header Kubi-Port-Token.")
                      : screens::unauthenticated("unknown", "The Kubi-Port-Token is not this port's.");
}

}  // namespace

const PortName& PortVisit::name() const {
    if (!in_url && !in_token) {
        throw token_refusal(false);
    }
    return in_url ? *in_url : *in_token;
}

void PortVisit::require_secrets_of(const std::optional<screens::PortRow>& row) const {
    if (!row || row->access != access || (in_url && !names(*in_url, *row, row->url_secret))) {
        throw in_url ? screens::no_such_port() : token_refusal(false);
    }
    if (access == screens::PortAccess::Token && !(in_token && names(*in_token, *row, row->token_secret))) {
        throw token_refusal(!has_token);
    }
}

std::optional<PortVisit> find_port_visit(const Request& request) {
    const std::string host = request.header("host");
    if (std::optional<PortName> name = parse_port_name(host.substr(0, host.find_first_of(".:")))) {
        return PortVisit{
            .access = screens::PortAccess::Link, .in_url = std::move(name), .target = request.target};
    }
    const std::string token = request.header(port_token_header);
    PortVisit visit{.has_token = !token.empty(), .target = request.target};
    if (token.starts_with(port_token_prefix)) {
        visit.in_token = parse_port_name(token.substr(port_token_prefix.size()));
    }
    if (const std::string& target = request.target;
        lower_case(target.substr(0, port_path.size())) == port_path) {
        const std::size_t end = std::min(target.find_first_of("/?", port_path.size()), target.size());
        visit.in_url = parse_port_name(target.substr(port_path.size(), end - port_path.size()));
        if (visit.in_url) {
            visit.target = (target[end] == '/' ? "" : "/") + target.substr(end);
        }
    }
    return visit.in_url || (visit.has_token && !is_for_the_api(request.target)) ? std::optional(visit)
                                                                                : std::nullopt;
}

std::string port_url(const screens::Settings& settings, const std::string& base_url,
                     const screens::PortRow& row) {
    const std::string name = port_name(row, row.url_secret);
    if (row.access == screens::PortAccess::Token) {
        return fmt::format("{}{}{}", base_url, port_path, name);
    }
    const std::size_t host = base_url.find("://") + 3;
    const std::size_t colon = base_url.rfind(':');
    const bool has_port = colon > host && !base_url.ends_with(']');
    return fmt::format("{}{}.{}{}", base_url.substr(0, host), name,
                       settings.port_domain.empty() ? "localhost" : settings.port_domain,
                       has_port ? base_url.substr(colon) : "");
}

std::string port_token(const screens::PortRow& row) {
    return std::string(port_token_prefix) + port_name(row, row.token_secret);
}

}  // namespace screenhost::api
