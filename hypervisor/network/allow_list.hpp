#pragma once

#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// Lists every IPv4 range that is not the public internet.
std::vector<Subnet> private_ranges();
/// Whether all of the range lies in one of private_ranges().
bool is_private(const Subnet& range);

/// Parses a range for Policy::open_private. Throws INVALID_ARGUMENT unless it lies in a range that private
/// networks use for their own hosts.
Subnet parse_open_private(const std::string& text);

/// Returns an allow-list's entry in its one stored form: "203.0.113.0/24" or "example.com". Throws
/// INVALID_ARGUMENT for a malformed entry, or for a range that the policy would never let through.
std::string normal_entry(const std::string& entry, const Policy& policy);
/// Whether an entry in the stored form is an address range and not a domain.
bool is_range(const std::string& entry);

}  // namespace screenhost::hypervisor
