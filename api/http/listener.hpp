#pragma once

#include <memory>

#include "common/system/fd.hpp"
#include "screens/service.hpp"

namespace screenhost::fleet {
class Member;
}

namespace screenhost::api {

/// A listening TCP socket. It is opened before anything else starts, so that a port in use stops
/// the server at once.
struct Port {
    /// Takes "HOST:PORT"; port 0 picks a free one.
    explicit Port(const std::string& address);
    /// Splits "HOST:PORT". Throws INVALID_ARGUMENT.
    static std::pair<std::string, int> parse(const std::string& wanted);

    Fd socket;
    /// "HOST:PORT", with the port that was picked in place of 0.
    std::string address;
};

/// Serves the API on the one public port for as long as it lives.
class Listener {
public:
    /// `fleet` is null if the host is not in a fleet.
    Listener(Port port, screens::Service& service, fleet::Member* fleet = nullptr);
    /// Stops admitting calls, and gives those in progress up to 3 seconds to answer.
    ~Listener();

private:
    class Acceptor;
    std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace screenhost::api
