#pragma once

#include <mutex>

#include "guest/linux/helper/user.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// The helper sets this variable for every program that it starts, so that no such program is mistaken for
/// the desktop.
constexpr const char* started_by_helper = "SCREENHOST";

struct UserSession {
    User user;
    /// A later variable overrides an earlier one.
    std::vector<wire::Variable> env;
    /// This is false while nobody is signed in, and `env` is then the environment of a plain login.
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
        /// A window manager or panel has the session's final environment, so the search can end.
        bool is_shell = false;
        std::vector<wire::Variable> env;
    };

private:
    std::mutex mutex_;
    std::optional<Source> source_;
    std::optional<uid_t> last_uid_;
};

}  // namespace screenhost::guest
