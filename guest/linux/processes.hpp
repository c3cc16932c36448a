#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace screenhost::guest {

// Values for /proc/PID/oom_score_adj. When memory runs out, the kernel kills the process with the highest
// score, which is its share of memory in thousandths plus this adjustment.
namespace oom_score {
constexpr int command = 1000;
constexpr int application = 0;
constexpr int x_server = -500;
/// install.sh gives the daemon this score too.
constexpr int helper = -900;
}  // namespace oom_score

/// Returns the start of one of a process's files in /proc, or an empty string if the process has gone.
std::string process_file(pid_t pid, const std::string& name);

/// Returns the process's children, their children, and so on.
std::vector<pid_t> descendants_of(pid_t pid);

/// Returns whether a signal or a debugger has stopped the process.
bool is_stopped(pid_t pid);

std::optional<int> oom_score_of(pid_t pid);
/// Does nothing to a process that has gone, or that the caller may not change.
void set_oom_score(pid_t pid, int score);

}  // namespace screenhost::guest
