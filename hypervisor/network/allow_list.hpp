#pragma once

#include "hypervisor/policy.hpp"

namespace screenhost::hypervisor {

/// What is not the internet.
std::vector<Subnet> private_ranges();
/// Whether all of it lies in one of those.
bool is_private(const Subnet& range);

/// Takes a range for Policy::open_private. Throws INVALID_ARGUMENT unless it lies in a range that
/// networks use for their own hosts.
Subnet parse_open_private(const std::string& text);

/// An entry of an allow-list in its one stored form: "203.0.113.0/24" or "example.com". Throws
/// INVALID_ARGUMENT, also for a range that the policy would never let through.
std::string normal_entry(const std::string& entry, const Policy& policy);
/// For an entry in that form.
bool is_range(const std::string& entry);

}  // namespace screenhost::hypervisor
