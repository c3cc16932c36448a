#pragma once

#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "common/fd.hpp"
#include "common/shape.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

/// How the name of a screen's bridge must start, for the firewall to give it this much.
std::string bridge_prefix(const Instance& instance, Egress egress);

/// The script for `nft` that sets all of a server's rules in one step.
std::string firewall_rules(const Instance& instance, Egress ceiling);

/// The server's nftables table, which exists while any screen has a network. It stays when the
/// server exits, as the VMs do, and is put back at once if a reload of the host's firewall removes it.
class Firewall {
public:
    /// Takes over from an earlier server, which left these screens and may have had another ceiling.
    Firewall(const Instance& instance, Egress ceiling, const std::vector<std::string>& screens);

    /// Throws unless the rules are in force.
    void cover(const std::string& id);
    void release(const std::string& id);

private:
    void apply() const;
    void guard(const std::stop_token& stop);

    std::string table_;
    std::string rules_;
    std::mutex mutex_;
    std::set<std::string> screens_;
    Fd changes_;
    std::jthread guard_;
};

}  // namespace screenhost::hypervisor
