#pragma once

#include <string>

#include "common/shape.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/network/subnet.hpp"

namespace screenhost::hypervisor {

/// The network of one screen. Each VM has its own bridge, so it has no neighbours to reach or impersonate.
struct NetworkPlan {
    std::string name;
    std::string bridge;
    std::string tap;
    std::string mac;
    Subnet subnet;
    Egress egress = Egress::None;

    // The remaining fields are for Egress::AllowList.
    std::set<std::string> allowed;
    /// The host's own name servers.
    std::vector<std::string> name_servers;
    /// The firewall's set for the addresses of allowed domains, in dnsmasq's notation.
    std::string resolved_set;
};

/// Derives a MAC address from a screen's id. It never changes, since guests tie their settings to it.
std::string mac_address(const std::string& id);

NetworkPlan plan_network(const Instance& instance, const std::string& id, const Slot& slot, Egress egress);

std::string network_xml(const NetworkPlan& plan);

}  // namespace screenhost::hypervisor
