#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace screenhost::hypervisor {

/// A range of IPv4 addresses.
struct Subnet {
    std::uint32_t first = 0;
    int prefix = 32;

    /// Takes "10.0.0.0/8" or "10.0.0.1".
    static Subnet parse(const std::string& text);
    /// The address at an offset, as text.
    std::string address(std::uint32_t offset) const;
    bool overlaps(const Subnet& other) const;
    bool contains(const Subnet& other) const { return prefix <= other.prefix && overlaps(other); }
    /// Such as "10.0.0.0/8".
    std::string text() const { return address(0) + "/" + std::to_string(prefix); }
    bool operator==(const Subnet&) const = default;
};

/// One of the /30 subnets that screens are given: the host has offset 1, and the guest offset 2.
struct Slot {
    /// Below 65536, and different for each subnet.
    unsigned number = 0;
    Subnet subnet;
};

/// What the host reaches by a route of its own, from the output of `ip -json route`.
std::vector<Subnet> routed_subnets(std::string_view routes);
/// The addresses, IPv4 and IPv6, of the name servers in the text of resolv.conf.
std::vector<std::string> name_servers(const std::string& resolv_conf);

/// A slot that overlaps nothing in `taken`, and the same for one `key` while it stays free.
/// Throws NO_CAPACITY if there is none.
Slot free_slot(std::string_view key, const std::vector<Subnet>& taken);

}  // namespace screenhost::hypervisor
