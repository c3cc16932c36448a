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
        /// The `screenhost-helper adopt` process, which is the ancestor of all the application's processes.
        pid_t adopter = 0;
        std::shared_future<int> exit_code;

        bool has_ended() const;
    };

    std::vector<wire::App> list() const;
    void launch(const wire::LaunchApp& request);
    wire::LaunchState follow(const wire::FollowLaunch& request) const;

    SessionFinder& sessions_;
    /// The launches, oldest first. Used only on the thread of `lane_`.
    std::vector<Started> started_;
    Lane lane_;
};

/// Runs a program as a subreaper, so that this process stays the ancestor of everything the program starts,
/// even of processes that a launcher script orphans. Returns the program's exit code once all have ended.
int adopt(char** argv);

}  // namespace screenhost::guest
