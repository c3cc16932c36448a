#pragma once

#include <mutex>

#include "guest/linux/helper/user.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// An environment variable set for every program that the helper starts. The search for the desktop session
/// skips processes that have it.
constexpr const char* started_by_helper = "SCREENHOST";

struct UserSession {
    User user;
    /// A later variable overrides an earlier one.
    std::vector<wire::Variable> env;
    /// Whether someone is signed in to the desktop. If not, `env` is the environment of a plain login.
    bool has_display = false;
};

/// Finds who is signed in to the desktop, and the environment of their programs. Any thread may use the
/// finder.
class SessionFinder {
public:
    UserSession current();

    struct Source {
        pid_t pid = 0;
        uid_t uid = 0;
        /// Whether the process is a window manager or panel. Those have the session's final environment, so
        /// the search can stop at one.
        bool is_shell = false;
        std::vector<wire::Variable> env;
    };

private:
    std::mutex mutex_;
    std::optional<Source> source_;
    std::optional<uid_t> last_uid_;
};

}  // namespace screenhost::guest
