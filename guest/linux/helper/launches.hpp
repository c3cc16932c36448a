#pragma once

#include <future>

#include "guest/core/lane.hpp"
#include "guest/linux/helper/menu.hpp"

namespace screenhost::guest {

/// Lists and starts the menu's applications. Like a command, an application gets the user's groups and the
/// session's environment as they are when it starts.
class LaunchService {
public:
    LaunchService(Server& server, SessionFinder& sessions);

private:
    struct Started {
        std::string app;
        /// This process runs adopt() for the launch.
        pid_t adopter = 0;
        std::shared_future<int> exit_code;

        bool has_ended() const;
    };

    std::vector<wire::App> list() const;
    void launch(const wire::LaunchApp& request);
    wire::LaunchState follow(const wire::FollowLaunch& request) const;

    SessionFinder& sessions_;
    /// The oldest launch comes first. Only the lane's thread uses the list.
    std::vector<Started> started_;
    Lane lane_;
};

/// Runs a program, and stays an ancestor of every process that the program starts, even of the orphans that a
/// wrapper script leaves. Returns the program's exit code once all those processes have ended.
int adopt(char** argv);

}  // namespace screenhost::guest
