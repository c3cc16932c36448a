#include "guest/linux/helper/commands/out_of_memory.hpp"

#include <algorithm>
#include <array>

#include "guest/linux/folder.hpp"
#include "guest/linux/processes.hpp"

namespace screenhost::guest {
namespace {

// The names are spelled as in /proc/PID/comm, which cuts them at 15 characters.
constexpr auto session_services = std::to_array<std::string_view>(
    {"systemd\n", "(sd-pam)\n", "dbus-daemon\n", "dbus-broker\n", "dbus-broker-lau\n", "at-spi-bus-laun\n",
     "at-spi2-registr\n", "xfconfd\n", "dconf-service\n"});

void lower_oom_score(pid_t pid, int score) {
    // Skip processes with a command's score. A bus or X server that a command started is not the desktop's.
    if (const int now = oom_score_of(pid).value_or(score); now > score && now != oom_score::command) {
        set_oom_score(pid, score);
    }
}

}  // namespace

void spare_session_services() {
    for_each_entry("/proc", [](const dirent& entry) {
        const auto pid = static_cast<pid_t>(std::strtol(entry.d_name, nullptr, 10));
        const std::string name = pid == 0 ? "" : process_file(pid, "comm");
        if (name == "Xorg\n") {
            lower_oom_score(pid, oom_score::x_server);
        } else if (std::ranges::count(session_services, name) != 0) {
            // Go no lower than an application's score, since programs these services start inherit it.
            lower_oom_score(pid, oom_score::application);
        }
    });
}

}  // namespace screenhost::guest
