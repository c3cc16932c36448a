#pragma once

#include <string>
#include <vector>

namespace screenhost::guest {

/// This process's control group, as a folder in each hierarchy by which systemd tracks services.
std::vector<std::string> own_cgroups();

/// Carries on as a new process inside those groups, while the calling process exits. A restart of
/// qemu-ga kills everything that is still in its own group. Only for a process with one thread.
void detach_into(const std::vector<std::string>& cgroups);

}  // namespace screenhost::guest
