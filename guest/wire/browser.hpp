#pragma once

#include "guest/wire/frame.hpp"

// These messages carry the DevTools protocol between the host and a browser in the guest. The host writes the
// commands and interprets the answers.
namespace screenhost::wire {

/// The browser listens on this port of the guest's loopback address.
constexpr std::uint16_t devtools_port = 9222;

/// Fetches the browser's /json/list. Fails with Unsupported if no browser listens.
struct ListTargets {
    static constexpr Tag tag = 150;
    using Reply = std::string;
    std::uint32_t budget_ms = 0;
};

/// Like ListTargets, but runs on the thread that serves WatchPage, so a slow CallBrowser cannot delay it.
struct ListWatchedTargets {
    static constexpr Tag tag = 153;
    using Reply = std::string;
    std::uint32_t budget_ms = 0;
};

/// Sends one DevTools command to one browser tab. The guest keeps its connection to the tab open, so a
/// script's state survives between calls.
struct CallBrowser {
    static constexpr Tag tag = 151;
    /// The reply has no value if the command went out but no answer came.
    using Reply = std::optional<std::string>;
    std::string tab;
    /// This must equal the `id` inside `message`.
    std::uint32_t id = 0;
    std::string message;
    std::uint32_t budget_ms = 0;
};

struct PageNews {
    /// The browser's answer. Empty if it came too late, or if a dialog blocks the page.
    std::optional<std::string> answer;
    /// Whether the page is showing a dialog, such as alert() or confirm().
    bool dialog = false;
    /// A counter that increases when the tab starts to navigate, and again when it reaches the new document.
    std::uint32_t navigations = 0;
};

/// Sends a command as CallBrowser does, but on a second connection to the tab. That connection also follows
/// the page's dialogs and navigations.
struct WatchPage {
    static constexpr Tag tag = 152;
    using Reply = PageNews;
    std::string tab;
    std::uint32_t id = 0;
    std::string message;
    std::uint32_t budget_ms = 0;
};

}  // namespace screenhost::wire
