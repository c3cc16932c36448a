#pragma once

#include "tests/support/daemon.hpp"
#include "tests/support/server.hpp"

namespace screenhost::test {

/// One of the hosts of hosts.sh, with its etcd and HAProxy.
struct FleetHost {
    explicit FleetHost(char letter);

    void start_daemons();
    /// Starts the server, with a port that leads to `door`'s HAProxy.
    void start_server(std::optional<Server>& server, const FleetHost& door, const std::string& pool) const;
    /// Runs a command on the host.
    std::vector<std::string> there(std::vector<std::string> argv) const;
    /// Returns a client that calls through this host's HAProxy.
    Client client(const std::string& key) const { return {7000 + number, key}; }
    void drain(bool on) const;
    /// Waits until the HAProxy has found that the server is up, and the server knows the key.
    void await_proxy(const std::string& key) const;

    const std::string name;
    const int number;
    const std::filesystem::path folder;
    std::optional<Daemon> etcd;
    std::optional<Daemon> proxy;
};

/// b's server is the shared one, and its clients come in through a, which is draining, as is c.
struct ThreeHosts {
    FleetHost a{'a'};
    FleetHost b{'b'};
    FleetHost c{'c'};
    /// This proxy relays plain HTTP on loopback to each host's HTTPS, as a client would.
    std::optional<Daemon> doors;
    std::optional<Server> server_a;
    std::optional<Server> server_c;
};

/// Call this only after the shared server has started.
ThreeHosts& three_hosts();

}  // namespace screenhost::test
