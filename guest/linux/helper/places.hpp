#pragma once

#include <string>

// install.sh makes these, on a tmpfs of its own: they need no disk, and go with a reboot.
namespace screenhost::guest::places {

constexpr const char* helper = "/run/screenhost/current/screenhost-helper";
constexpr const char* desktop_program = "/run/screenhost/current/screenhost-desktop";
constexpr const char* daemon_socket = "/run/screenhost/state/daemon";
constexpr const char* ready_mark = "/run/screenhost/state/ready";
constexpr const char* scraps = "/run/screenhost/state/scraps";

/// Where a command's wrapper listens. It exists from before the claim until the host forgets the command.
inline std::string command_socket(const std::string& id) {
    return "/run/screenhost/state/commands/" + id;
}

}  // namespace screenhost::guest::places
