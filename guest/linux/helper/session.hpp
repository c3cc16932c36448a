#pragma once

#include <mutex>

#include "guest/linux/helper/user.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// Set for every program that the helper starts, so that none of them is taken for the desktop.
constexpr const char* started_by_helper = "SCREENHOST";

struct UserSession {
    User user;
    /// A later variable overrides an earlier one.
    std::vector<wire::Variable> env;
    /// False while nobody is signed in; `env` is then a plain login's.
    bool has_display = false;
};

/// Finds who is signed in to the desktop, and the environment of their programs. For any thread.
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
