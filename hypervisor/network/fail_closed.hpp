#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hypervisor/instance.hpp"

// `nft flush ruleset` removes the firewall, and no server may be running to put it back. So the firewall
// marks the packets that it sees, and traffic control filters, which survive such a flush, drop every
// unmarked packet.
namespace screenhost::hypervisor {

/// The firewall sets this bit of a packet's mark. Kubernetes, Calico, Cilium and Tailscale use other bits.
inline constexpr std::uint32_t seen_by_firewall = 0x1000;

/// Sets the filters on the given bridges and taps. The filters last as long as the interfaces do.
void make_fail_closed(const Instance& instance, const std::vector<std::string>& interfaces);

/// Lists the bridges and taps that the server has now.
std::vector<std::string> interfaces_of(const Instance& instance);

}  // namespace screenhost::hypervisor
