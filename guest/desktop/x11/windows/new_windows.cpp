#include "guest/desktop/x11/windows/new_windows.hpp"

#include <algorithm>

#include "guest/desktop/x11/windows/window_list.hpp"
#include "guest/linux/processes.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest::x11 {
namespace {

/// If the process has the high OOM score given to API commands, lowers it and its descendants to the score of
/// an application. A program with a window may hold unsaved work.
void spare_as_application(pid_t process) {
    if (oom_score_of(process) != oom_score::command) {
        return;
    }
    set_oom_score(process, oom_score::application);
    for (const pid_t descendant : descendants_of(process)) {
        if (oom_score_of(descendant) == oom_score::command) {
            set_oom_score(descendant, oom_score::application);
        }
    }
}

}  // namespace

NewWindows::NewWindows(Connection& x, Loop& loop) : x_(x) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* change = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
        if (change != nullptr && change->window == x_.root() && change->atom == x_.atom("_NET_CLIENT_LIST")) {
            look();
        }
    });
    loop.post([this] { look(); });
}

void NewWindows::look() {
    if (const xcb_window_t manager = window_manager_of(x_);
        std::exchange(window_manager_, manager) != manager) {
        known_.clear();
    }
    std::vector<xcb_window_t> windows = x_.list(x_.root(), "_NET_CLIENT_LIST");
    for (const xcb_window_t window : windows) {
        if (std::ranges::count(known_, window) == 0) {
            const pid_t process = process_of(x_, window);
            mark_as_local(window, process);
            spare_as_application(process);
        }
    }
    known_ = std::move(windows);
}

// Sets a local window's WM_CLIENT_MACHINE to the hostname that the window manager knows. A VM restored from
// saved state gets a new hostname, but its window manager remembers the old one, and would add "(on HOST)" to
// the title of every new window.
void NewWindows::mark_as_local(xcb_window_t window, pid_t process) {
    const std::string local = x_.property(window_manager_, "WM_CLIENT_MACHINE");
    const std::string claimed = x_.property(window, "WM_CLIENT_MACHINE");
    const std::string hostname = read_small_file("/proc/sys/kernel/hostname");
    // A window is local if it names this host, or if its _NET_WM_PID is the process connected to X. A window
    // forwarded over SSH has a process id from the other computer.
    const bool is_local = claimed + "\n" == hostname ||
                          x_.list(window, "_NET_WM_PID") == std::vector{static_cast<std::uint32_t>(process)};
    if (is_local && !local.empty() && !claimed.empty() && claimed != local) {
        xcb_change_property(x_.get(), XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_CLIENT_MACHINE,
                            XCB_ATOM_STRING, 8, local.size(), local.data());
    }
}

}  // namespace screenhost::guest::x11
