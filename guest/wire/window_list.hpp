#pragma once

#include "common/geometry.hpp"
#include "guest/wire/frame.hpp"

// These messages list and arrange the desktop's windows, and list and start its applications.
namespace screenhost::wire {

enum class WindowState : std::uint8_t { Normal, Maximized, Minimized, Fullscreen };

struct Window {
    std::uint32_t id = 0;
    std::string title;
    /// The window's class (WM_CLASS) on Linux, or its program's name on Windows.
    std::string app;
    std::uint32_t pid = 0;
    /// The box includes the window's frame.
    Rect box;
    WindowState state = WindowState::Normal;
    bool active = false;
    /// False for panels, the wallpaper and splash screens.
    bool ordinary = true;
};

constexpr std::size_t max_windows = 200;

/// Lists the windows from front to back.
struct ListWindows {
    static constexpr Tag tag = 130;
    using Reply = std::vector<Window>;
};

/// Says that the last list of windows may be out of date. An X11 guest sends this event when the host
/// connects, and at the first change after each ListWindows. Windows never does.
struct WindowsChanged {
    static constexpr Tag tag = 134;
};

/// Asks for a change to a window. The window manager or the application may ignore the request.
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
    /// The categories have freedesktop.org's names, such as "WebBrowser".
    std::vector<std::string> categories;
    /// A best guess at the `Window::app` value that this application's windows will have.
    std::string window_class;
};

constexpr std::size_t max_apps = 500;

/// Lists the installed applications. On Linux, the helper daemon answers ListApps, LaunchApp and
/// FollowLaunch. On Windows, the desktop process answers ListApps and LaunchApp.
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
    /// The running processes that the launch has started, directly or indirectly.
    std::vector<std::uint32_t> pids;
    /// The launched program's exit code. Set only once every process that it started has ended too.
    std::optional<std::int32_t> exit_code;
};

/// Asks for the state of an application's latest launch. Not available on Windows, where the shell starts the
/// application on the helper's behalf.
struct FollowLaunch {
    static constexpr Tag tag = 129;
    using Reply = LaunchState;
    std::string id;
};

}  // namespace screenhost::wire
