#pragma once

#include <map>

#include "guest/linux/helper/session.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::guest {

/// An application that has a .desktop file.
struct MenuEntry {
    /// The strings in `app` are converted to UTF-8. `command` and `folder` are not, since they name files.
    wire::App app;
    /// A shell runs this line to start the application.
    std::string command;
    /// The working folder is empty unless the entry names one.
    std::string folder;
};

/// Returns the applications in the session's menu, keyed by id.
std::map<std::string, MenuEntry> read_menu(const UserSession& session);

}  // namespace screenhost::guest
