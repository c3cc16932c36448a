#pragma once

#include <future>

#include "guest/core/lane.hpp"
#include "guest/linux/helper/menu.hpp"

namespace screenhost::guest {

/// Lists the menu's applications, and starts them as commands are started: with the user's groups and the
/// session's environment as they are at that moment.
class LaunchService {
public:
    LaunchService(Server& server, SessionFinder& sessions);

private:
    struct Started {
        std::string app;
        /// The process that runs adopt().
        pid_t adopter = 0;
        std::shared_future<int> exit_code;

        bool has_ended() const;
    };

    std::vector<wire::App> list() const;
    void launch(const wire::LaunchApp& request);
    wire::LaunchState follow(const wire::FollowLaunch& request) const;

    SessionFinder& sessions_;
    /// Oldest first. Only the lane's thread uses it.
    std::vector<Started> started_;
    Lane lane_;
};

/// Runs a program, and stays an ancestor of all that it starts, even of what a wrapper script leaves behind.
/// Returns the program's exit code once they have all ended.
int adopt(char** argv);

}  // namespace screenhost::guest
