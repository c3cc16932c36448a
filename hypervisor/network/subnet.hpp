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

    /// Parses "10.0.0.0/8" or "10.0.0.1".
    static Subnet parse(const std::string& text);
    /// Returns the address at an offset from the first, as text.
    std::string address(std::uint32_t offset) const;
    bool overlaps(const Subnet& other) const;
    bool contains(const Subnet& other) const { return prefix <= other.prefix && overlaps(other); }
    std::string text() const { return address(0) + "/" + std::to_string(prefix); }
    bool operator==(const Subnet&) const = default;
};

/// One of the /30 subnets that screens are given: the host has offset 1, and the guest offset 2.
struct Slot {
    /// Each subnet has its own number, which is below 65536.
    unsigned number = 0;
    Subnet subnet;
};

/// Lists the subnets that the host has a route to, from the output of `ip -json route`.
std::vector<Subnet> routed_subnets(std::string_view routes);
/// Lists the IPv4 and IPv6 addresses of the name servers in the text of resolv.conf.
std::vector<std::string> name_servers(const std::string& resolv_conf);

/// Returns a slot that overlaps nothing in `taken`. A `key` gets the same slot each time, while that slot is
/// free. Throws NO_CAPACITY if no slot is free.
Slot free_slot(std::string_view key, const std::vector<Subnet>& taken);

}  // namespace screenhost::hypervisor
