#pragma once

#include <string>

// These paths are on a tmpfs that install.sh mounts, so they need no disk and vanish at a reboot.
namespace screenhost::guest::places {

constexpr const char* helper = "/run/screenhost/current/screenhost-helper";
constexpr const char* desktop_program = "/run/screenhost/current/screenhost-desktop";
constexpr const char* daemon_socket = "/run/screenhost/state/daemon";
constexpr const char* ready_mark = "/run/screenhost/state/ready";
constexpr const char* scraps = "/run/screenhost/state/scraps";

/// A command's wrapper listens on this socket, which exists from before the claim until the host forgets the
/// command.
inline std::string command_socket(const std::string& id) {
    return "/run/screenhost/state/commands/" + id;
}

/// An interactive command's wrapper passes the command's input, as an open file, to whoever connects here.
inline std::string input_socket(const std::string& id) {
    return command_socket(id) + ".input";
}

}  // namespace screenhost::guest::places
