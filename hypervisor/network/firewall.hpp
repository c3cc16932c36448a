#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "common/system/fd.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/network/network_xml.hpp"
#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// How the name of a screen's bridge must start, for the firewall to give it this much.
std::string bridge_prefix(const Instance& instance, Egress egress);

/// The set in which a screen's name server puts the addresses of its allowed domains.
std::string resolved_set(const std::string& id);

/// The script for `nft` that sets a server's rules in one step, but for its screens' allow-lists.
std::string firewall_rules(const Instance& instance, const Policy& policy);

/// The server's nftables tables, which exist while any screen has a network. They stay when the
/// server exits, as the VMs do, and are put back at once if a reload of the host's firewall removes them.
class Firewall {
public:
    /// Takes over from an earlier server, which left these screens and may have had another policy.
    Firewall(const Instance& instance, const Policy& policy, const std::vector<std::string>& screens);

    /// Throws unless the rules are in force. The screen's runtime folder must exist.
    void cover(const std::string& id, const NetworkPlan& plan);
    void release(const std::string& id);

private:
    void apply(const std::string& last_steps = "") const;
    void guard(const std::stop_token& stop);

    Instance instance_;
    std::string table_;
    std::string rules_;
    std::mutex mutex_;
    /// With the rules of each one's allow-list, if it has one.
    std::map<std::string, std::string> screens_;
    Fd changes_;
    std::jthread guard_;
};

}  // namespace screenhost::hypervisor
