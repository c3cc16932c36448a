#pragma once

#include "guest/linux/helper/session.hpp"
#include "guest/linux/processes.hpp"

namespace screenhost::guest {

struct Program {
    std::vector<std::string> argv;
    std::string cwd;
    /// These become the program's descriptors 0, 1, 2 and so on.
    std::vector<int> descriptors;
    int oom_score = oom_score::helper;
    bool dies_with_caller = false;
    /// Makes descriptor 0 the program's controlling terminal.
    bool on_terminal = false;
};

/// Starts a program as the user, as the leader of a new session and process group. A program that cannot
/// start ends as it would in a shell: with a line on stderr, and exit code 127 or 126. Any thread may call
/// this.
pid_t spawn(const UserSession& session, const Program& program);

}  // namespace screenhost::guest
