#pragma once

#include <string>

#include "common/shape.hpp"
#include "hypervisor/instance.hpp"
#include "hypervisor/network/subnet.hpp"

namespace screenhost::hypervisor {

/// The network of one screen: a bridge that holds only its VM, so that it has no neighbours to reach
/// or pose as.
struct NetworkPlan {
    std::string name;
    std::string bridge;
    std::string tap;
    std::string mac;
    Subnet subnet;
    Egress egress = Egress::None;

    // For Egress::AllowList.
    std::set<std::string> allowed;
    /// The host's.
    std::vector<std::string> name_servers;
    /// The firewall's set for the addresses of allowed domains, as dnsmasq names it.
    std::string resolved_set;
};

/// A screen keeps its MAC address for life, since guests tie their settings to it.
std::string mac_address(const std::string& id);

NetworkPlan plan_network(const Instance& instance, const std::string& id, const Slot& slot, Egress egress);

std::string network_xml(const NetworkPlan& plan);

}  // namespace screenhost::hypervisor
