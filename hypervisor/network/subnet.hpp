#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <arpa/inet.h>
#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/text.hpp"

namespace screenhost::hypervisor {

struct Subnet {
    std::uint32_t first = 0;
    int prefix = 32;

    /// Parses "10.0.0.0/8" or "10.0.0.1".
    static Subnet parse(const std::string& text) {
        const std::size_t slash = text.find('/');
        const std::int64_t prefix =
            slash == std::string::npos ? 32 : parse_int(text.substr(slash + 1)).value_or(-1);
        in_addr address{};
        if (::inet_pton(AF_INET, text.substr(0, slash).c_str(), &address) != 1 || prefix < 0 || prefix > 32) {
            throw Error(Code::Internal, "'" + text + "' is not an IPv4 subnet.");
        }
        return {ntohl(address.s_addr), static_cast<int>(prefix)};
    }

    /// Returns the address at an offset from the first, as text.
    std::string address(std::uint32_t offset) const {
        const std::uint32_t value = first + offset;
        return fmt::format("{}.{}.{}.{}", value >> 24, (value >> 16) & 255, (value >> 8) & 255, value & 255);
    }

    bool overlaps(const Subnet& other) const {
        return std::uint64_t{first ^ other.first} >> (32 - std::min(prefix, other.prefix)) == 0;
    }

    bool contains(const Subnet& other) const { return prefix <= other.prefix && overlaps(other); }
    std::string text() const { return address(0) + "/" + std::to_string(prefix); }
    bool operator==(const Subnet&) const = default;
};

/// Screens' subnets come from these little-used parts of four private ranges, so a host that routes one whole
/// range has others left. firewall.nft blocks them all, which keeps other servers' screens out of reach.
inline constexpr std::array address_pools{"10.213.0.0/18", "172.29.192.0/18", "192.168.192.0/18",
                                          "198.19.192.0/18"};
inline constexpr unsigned slots_per_pool = 4096;

/// A screen's /30 subnet. The host has the address at offset 1, and the guest the one at offset 2.
struct Slot {
    /// Each subnet has its own number, which is below 65536.
    unsigned number = 0;
    Subnet subnet;
};

/// Lists the subnets that the host has a route to, from the output of `ip -json route`.
inline std::vector<Subnet> routed_subnets(std::string_view routes) {
    std::vector<Subnet> subnets;
    for (const Json& route : Json::parse(routes).items()) {
        const std::string destination = route["dst"].as_string();
        // Skip huge routes such as 0.0.0.0/1, which VPNs use in place of a default route.
        if (destination != "default" && Subnet::parse(destination).prefix >= 8) {
            subnets.push_back(Subnet::parse(destination));
        }
    }
    return subnets;
}

/// Lists the IPv4 and IPv6 addresses of the name servers in the text of resolv.conf.
inline std::vector<std::string> name_servers(const std::string& resolv_conf) {
    std::vector<std::string> servers;
    for (const std::string& line : split(resolv_conf, '\n')) {
        std::string keyword;
        std::string value;
        std::istringstream(line) >> keyword >> value;
        const int family = value.find(':') == std::string::npos ? AF_INET : AF_INET6;
        if (in6_addr address{};
            keyword == "nameserver" && ::inet_pton(family, value.c_str(), &address) == 1) {
            servers.push_back(value);
        }
    }
    return servers;
}

/// Returns a slot that overlaps nothing in `taken`, or throws NO_CAPACITY. The search starts at a hash of
/// `key`, so the same string gets the same slot each time, as long as that slot is free.
inline Slot free_slot(std::string_view key, const std::vector<Subnet>& taken) {
    // Starting at a hash also makes it unlikely that two servers pick the same slot at the same moment.
    const auto start = static_cast<unsigned>(std::stoul(sha256_hex(key).substr(0, 4), nullptr, 16));
    for (unsigned pool = 0; pool < address_pools.size(); ++pool) {
        const std::uint32_t first = Subnet::parse(address_pools.at(pool)).first;
        for (unsigned step = 0; step < slots_per_pool; ++step) {
            const unsigned index = (start + step) % slots_per_pool;
            const Subnet subnet{first + 4 * index, 30};
            if (std::ranges::none_of(taken, [&](const Subnet& other) { return subnet.overlaps(other); })) {
                return {pool * slots_per_pool + index, subnet};
            }
        }
    }
    throw Error(Code::NoCapacity,
                fmt::format("The host's routes leave no address for a screen. Free a part of {}.",
                            fmt::join(address_pools, " or ")))
        .retry_after(std::chrono::minutes(1));
}

}  // namespace screenhost::hypervisor
