#pragma once

#include <optional>
#include <string>
#include <vector>

namespace screenhost::guest {

/// Returns this process's control group, as one folder for each hierarchy in which systemd tracks services.
std::vector<std::string> own_cgroups();

/// Creates the parent of the per-command control groups. Each command gets its own group so that the kernel
/// counts its out-of-memory kills. Does nothing on a system without cgroup v2.
void prepare_command_cgroups();
/// Returns the new group's folder, or nothing if the group cannot be made.
std::optional<std::string> make_command_cgroup(const std::string& id);
int count_oom_kills(const std::string& id);
/// Removes the control groups of commands that the host has finished with and that have no processes left.
void sweep_command_cgroups();

/// Forks into the given control groups. The parent exits, and only the child returns. A command's wrapper
/// uses this to leave qemu-ga's group, since restarting qemu-ga kills everything in that group. The process
/// must have only one thread.
void detach_into(const std::vector<std::string>& cgroups);

}  // namespace screenhost::guest
