#pragma once

#include <memory>

#include "api/route.hpp"
#include "common/system/tcp_stream.hpp"

namespace screenhost::api {

/// Runs Pistache on a private loopback port. Pistache routes every API call and writes its reply.
///
/// Pistache reads a whole body before routing, so it is given only a request's method and path. The body is
/// read from the client later, once the caller has been checked. A call can wait for seconds, so it runs on
/// the thread of the client's connection rather than on one of Pistache's workers.
class RestServer {
public:
    RestServer();
    ~RestServer();

    /// Runs a call on the connection's thread.
    using RunCall = std::function<Reply(const Route&, PathParameters)>;

    /// One client's connection to Pistache.
    struct Upstream {
        TcpStream stream;
        /// Pistache's earlier matches for routes that carry files, images or MCP, by method and path. The
        /// listener sends their replies itself, so a repeat of such a request can skip the trip to Pistache.
        std::map<std::string, std::pair<const Route*, PathParameters>> remembered;
    };

    Upstream connect() const;
    /// Has Pistache route a request, and then calls `run`. Returns either the HTTP response that Pistache
    /// wrote, or a Reply that the caller must serialize itself. Throws NOT_FOUND if no route matches.
    /// `request_id` must be unguessable.
    std::variant<std::string, Reply> serve(Upstream& upstream, const std::string& request_id,
                                           const std::string& method,
                                           const std::vector<std::string>& segments, const RunCall& run);

private:
    class Endpoint;
    std::unique_ptr<Endpoint> endpoint_;
};

}  // namespace screenhost::api
