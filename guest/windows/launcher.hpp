#pragma once

#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Runs as the first process of a command, with the user's rights and its own hidden console. The launcher
/// switches the console to UTF-8, which only a process inside the console can do, and starts the program from
/// the command's own PATH. Returns the program's exit code, or as a shell does, 127 or 126 if the program
/// cannot start.
DWORD launch(const std::wstring& pipes, const std::wstring& folder, const std::vector<std::wstring>& argv);
/// The same, but the program gets a pseudo console, whose size comes through a pipe of its own.
DWORD launch_on_terminal(const std::wstring& pipes, const std::wstring& folder,
                         const std::vector<std::wstring>& argv);

}  // namespace screenhost::guest
