#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hypervisor/instance.hpp"

// `nft flush ruleset` removes the firewall, and no server may be running to put it back. So the firewall
// marks the packets that it sees, and traffic control filters, which such a flush leaves alone, drop all
// others.
namespace screenhost::hypervisor {

/// One bit of a packet's mark. Kubernetes, Calico, Cilium and Tailscale use others.
inline constexpr std::uint32_t seen_by_firewall = 0x1000;

/// Sets the filters on these bridges and taps of the server's. They last as long as the interfaces do.
void make_fail_closed(const Instance& instance, const std::vector<std::string>& interfaces);

/// The bridges and taps that the server has now.
std::vector<std::string> interfaces_of(const Instance& instance);

}  // namespace screenhost::hypervisor
