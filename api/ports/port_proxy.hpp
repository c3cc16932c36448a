#pragma once

#include "api/call.hpp"
#include "api/http/http_relay.hpp"
#include "api/ports/port_address.hpp"

namespace screenhost::api {

/// Passes one client connection's requests on to guests' ports, or to the hosts that have those guests. It
/// keeps the last connection to a port for a moment, for the client's next request.
class PortProxy {
public:
    PortProxy(const Server& server, const Fd& client) : server_(server), client_(client) {}

    /// Serves a request whose head has been read. `unread` has the bytes that came behind that, and
    /// afterwards those of the next request. Returns whether the client's connection can be used again.
    /// Throws an Error only if the client has had no response.
    bool serve(const Request& request, const PortVisit& visit, RequestHead head, std::string& unread);

    /// Waits briefly for the client's next request, and drops the kept connection unless that comes.
    void await_next_request();
    void drop_kept() { kept_.reset(); }

private:
    /// Makes `kept_` a connection that is good for `purpose`.
    void reuse_or_connect(const std::string& purpose,
                          const std::function<std::shared_ptr<Duplex>()>& connect);
    bool pass_on(RequestHead head, std::string& unread, const std::function<void(ResponseHead&)>& edit);
    bool kept_is_idle();

    const Server server_;
    SocketDuplex client_;
    std::shared_ptr<Duplex> kept_;
    std::string kept_for_;
};

}  // namespace screenhost::api
