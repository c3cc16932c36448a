#pragma once

#include "screens/service.hpp"

namespace screenhost::fleet {

/// While the state folder has a file of this name, a host of a fleet takes no new screens.
inline constexpr const char* draining_file = "draining";

/// Returns the hostname in lower case, up to its first dot.
std::string machine_name();
std::int64_t machine_memory_mb();

/// Describes this host's hardware, images and health. The call can block on libvirt.
Json measure_host(screens::Service& service);

/// Returns a copy of `host`, a result of measure_host(), with the screens' current count and memory added.
Json with_load(const Json& host, screens::Service& service);

bool is_draining(const screens::Settings& settings);

}  // namespace screenhost::fleet
