#pragma once

#include <memory>

#include "api/exchange.hpp"
#include "api/http/stream.hpp"

namespace screenhost::api {

/// Pistache, serving the REST routes on a private loopback port.
///
/// It only ever gets requests that the listener has read whole and rewritten, and its replies are
/// always read to their end. Its handlers never block: each hands its work to the thread that is
/// waiting for the reply anyway.
class RestServer {
public:
    RestServer();
    ~RestServer();

    /// A connection for one thread's relay() calls.
    Stream connect() const;
    /// Runs an exchange that has arrived. If this throws, `upstream` is of no further use.
    Reply relay(Stream& upstream, Exchange& exchange, const Route& route, const std::string& body);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace screenhost::api
