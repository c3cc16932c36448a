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

/// Returns the prefix of bridge names for this level of egress. The firewall's rules match on the prefix.
std::string bridge_prefix(const Instance& instance, Egress egress);

/// Names the nftables set in which a screen's name server puts the addresses of its allowed domains.
std::string resolved_set(const std::string& id);

/// Returns the `nft` script that atomically sets all of a server's rules, except the screens' allow-lists.
std::string firewall_rules(const Instance& instance, const Policy& policy);

/// Sets traffic control filters on the given bridges and taps. The filters last as long as the interfaces do.
///
/// `nft flush ruleset` removes the firewall, and no server may be running to put it back. So the firewall
/// marks the packets that it sees, and traffic control filters, which survive such a flush, drop every
/// unmarked packet.
void make_fail_closed(const Instance& instance, const std::vector<std::string>& interfaces);

/// The server's nftables tables, which exist while any screen has a network. The tables stay when the server
/// exits, as the VMs do. A thread puts them back at once if a reload of the host's firewall removes them.
class Firewall {
public:
    /// Adopts the running `screens` of an earlier server process, and applies the current policy to them.
    Firewall(const Instance& instance, const Policy& policy, const std::vector<std::string>& screens);

    /// Applies the screen's rules, or throws. The screen's socket folder must exist.
    void add_screen(const std::string& id, const NetworkPlan& plan);
    void remove_screen(const std::string& id);

private:
    void apply(const std::string& last_steps = "") const;
    void guard(const std::stop_token& stop);

    Instance instance_;
    std::string table_;
    std::string rules_;
    std::mutex mutex_;
    /// Maps each screen's id to the rules of its allow-list, which are empty if it has none.
    std::map<std::string, std::string> screens_;
    Fd changes_;
    std::jthread guard_;
};

}  // namespace screenhost::hypervisor
