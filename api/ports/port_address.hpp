#pragma once

#include "api/message.hpp"
#include "screens/streams/ports.hpp"

// A port's URL and its token each hold a name: the port's number, its screen's id and a secret. So any host
// of a fleet can tell which host a request is for.
namespace screenhost::api {

inline constexpr const char* port_token_header = "kubi-port-token";

struct PortName {
    int port = 0;
    std::string screen_id;
    std::string secret;
};

/// A request that is for a guest's port, and not for this server.
struct PortVisit {
    screens::PortAccess access = screens::PortAccess::Token;
    /// The name in the URL. A request that has a token needs none.
    std::optional<PortName> in_url;
    std::optional<PortName> in_token;
    bool has_token = false;
    /// The path and query for the guest.
    std::string target;

    /// Throws if neither the URL nor the token has a well-formed name.
    const PortName& name() const;
    /// Throws unless the visit has the secrets of this port, which is unset if none is open.
    void require_secrets_of(const std::optional<screens::PortRow>& row) const;
};

std::optional<PortVisit> find_port_visit(const Request& request);

/// Returns the URL, with no slash at its end. `base_url` is the server's own origin.
std::string port_url(const screens::Settings& settings, const std::string& base_url,
                     const screens::PortRow& row);
std::string port_token(const screens::PortRow& row);

}  // namespace screenhost::api
