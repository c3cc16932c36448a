#pragma once

#include <map>

#include "guest/linux/helper/session.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::guest {

/// An application that has a desktop entry.
struct MenuEntry {
    /// Its texts are UTF-8. The other two members keep the file's bytes, since they name files.
    wire::App app;
    /// For a shell.
    std::string command;
    /// Empty unless the entry names one.
    std::string folder;
};

/// The applications in the session's menu, by id.
std::map<std::string, MenuEntry> read_menu(const UserSession& session);

}  // namespace screenhost::guest
