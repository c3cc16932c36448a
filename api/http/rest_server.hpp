#pragma once

#include <memory>

#include "api/route.hpp"
#include "common/system/tcp_stream.hpp"

namespace screenhost::api {

/// Pistache, which routes every call of the API and writes its reply, on a private loopback port.
///
/// Pistache reads a whole body before it routes, so it is given only a request's method and path. The call
/// then takes the body from the listener, once its caller has been checked. Calls can wait for seconds, so a
/// handler runs its call on the thread of the client's connection, and not on one of Pistache's.
class RestServer {
public:
    RestServer();
    ~RestServer();

    /// Runs a call on the connection's thread.
    using RunCall = std::function<Reply(const Route&, PathParameters)>;

    /// Opens a connection to Pistache, for the calls of one client.
    TcpStream connect() const;
    /// Has Pistache route a request, and start its call with `run`. Returns the HTTP response that Pistache
    /// has written, or else the reply, for the listener to send. Throws NOT_FOUND if there is no such route.
    /// `request_id` must be unguessable.
    std::variant<std::string, Reply> serve(TcpStream& upstream, const std::string& request_id,
                                           const std::string& method,
                                           const std::vector<std::string>& segments, const RunCall& run);

private:
    class Endpoint;
    std::unique_ptr<Endpoint> endpoint_;
};

}  // namespace screenhost::api
