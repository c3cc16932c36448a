#pragma once

#include <optional>
#include <string>
#include <vector>

namespace screenhost::guest {

/// This process's control group, as a folder in each hierarchy by which systemd tracks services.
std::vector<std::string> own_cgroups();

/// Makes the folder in which each command gets a control group of its own, where the kernel counts its
/// processes that were killed for lack of memory. Does nothing on a system without cgroup v2.
void prepare_command_cgroups();
/// Returns the new group's folder; nothing if there can be none.
std::optional<std::string> make_command_cgroup(const std::string& id);
int count_oom_kills(const std::string& id);
/// Removes the groups of forgotten commands that have no process left.
void sweep_command_cgroups();

/// Carries on as a new process inside those groups, while the calling process exits. A restart of
/// qemu-ga kills everything that is still in its own group. Only for a process with one thread.
void detach_into(const std::vector<std::string>& cgroups);

}  // namespace screenhost::guest
