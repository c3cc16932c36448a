#pragma once

#include <optional>
#include <string>
#include <vector>

namespace screenhost::guest {

/// Returns this process's control group, as one folder for each hierarchy in which systemd tracks services.
std::vector<std::string> own_cgroups();

/// Makes the folder in which each command gets a control group of its own. In that group, the kernel counts
/// the command's processes that were killed for lack of memory. Does nothing on a system without cgroup v2.
void prepare_command_cgroups();
/// Returns the new group's folder, or nothing if the group cannot be made.
std::optional<std::string> make_command_cgroup(const std::string& id);
int count_oom_kills(const std::string& id);
/// Removes the groups of forgotten commands that have no process left.
void sweep_command_cgroups();

/// Continues as a new process inside the given groups, while the calling process exits. A wrapper must leave
/// qemu-ga's group, since a restart of qemu-ga kills everything there. The process must have only one thread.
void detach_into(const std::vector<std::string>& cgroups);

}  // namespace screenhost::guest
