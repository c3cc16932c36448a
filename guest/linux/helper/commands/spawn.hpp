#pragma once

#include "guest/linux/helper/session.hpp"
#include "guest/linux/processes.hpp"

namespace screenhost::guest {

struct Program {
    std::vector<std::string> argv;
    std::string cwd;
    /// They become its descriptors 0, 1, 2 and so on.
    std::vector<int> descriptors;
    int oom_score = oom_score::helper;
    bool dies_with_caller = false;
};

/// Starts a program as the user, leading a new session and process group. One that cannot start ends
/// as in a shell: with a line on its stderr, and exit code 127 or 126. For any thread.
pid_t spawn(const UserSession& session, const Program& program);

}  // namespace screenhost::guest
