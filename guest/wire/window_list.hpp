#pragma once

#include "common/geometry.hpp"
#include "guest/wire/frame.hpp"

// The desktop's windows, and the applications that can be started.
namespace screenhost::wire {

enum class WindowState : std::uint8_t { Normal, Maximized, Minimized, Fullscreen };

struct Window {
    std::uint32_t id = 0;
    std::string title;
    /// Its class, or its program's name.
    std::string app;
    std::uint32_t pid = 0;
    /// With its frame.
    Rect box;
    WindowState state = WindowState::Normal;
    bool active = false;
    /// Not a panel, the wallpaper or a splash screen.
    bool ordinary = true;
};

constexpr std::size_t max_windows = 200;

/// From front to back.
struct ListWindows {
    static constexpr Tag tag = 130;
    using Reply = std::vector<Window>;
};

/// Only asks: the window manager, or the application, has the last word.
struct ArrangeWindow {
    enum class Verb : std::uint8_t { Maximize, Minimize, Restore, Close, Focus, Place };
    static constexpr Tag tag = 131;
    using Reply = Done;
    std::uint32_t id = 0;
    Verb verb = Verb::Focus;
    Rect box;
};

struct App {
    std::string id;
    std::string name;
    std::string comment;
    /// Those of freedesktop.org, such as "WebBrowser".
    std::vector<std::string> categories;
    /// What its windows are likely to have as their `app`.
    std::string window_class;
};

constexpr std::size_t max_apps = 500;

/// On Linux, this and the next two are for the daemon. On Windows they are for the desktop process.
struct ListApps {
    static constexpr Tag tag = 132;
    using Reply = std::vector<App>;
};

struct LaunchApp {
    static constexpr Tag tag = 133;
    using Reply = Done;
    std::string id;
    std::vector<std::string> arguments;
};

struct LaunchState {
    /// The processes that it has started, directly or not, and that still run.
    std::vector<std::uint32_t> pids;
    /// The program's own, once they have all ended.
    std::optional<std::int32_t> exit_code;
};

/// Asks after an application's last launch. Windows cannot tell, since its shell starts the application.
struct FollowLaunch {
    static constexpr Tag tag = 129;
    using Reply = LaunchState;
    std::string id;
};

}  // namespace screenhost::wire
