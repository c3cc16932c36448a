#pragma once

#include "screens/service.hpp"

namespace screenhost::fleet {

/// While the state folder has a file of this name, a host of a fleet takes no new screens.
inline constexpr const char* draining_file = "draining";

/// The hostname, up to its first dot.
std::string machine_name();
std::int64_t machine_memory_mb();

/// What a host is, and has room for. This can wait on libvirt.
Json measure_host(screens::Service& service);

/// `host` with what its screens take now.
Json with_load(const Json& host, screens::Service& service);

bool is_draining(const screens::Settings& settings);

}  // namespace screenhost::fleet
