#pragma once

#include "guest/wire/frame.hpp"

// The way to the DevTools protocol of a browser in the guest. The JSON is the host's business.
namespace screenhost::wire {

/// On the guest's loopback address.
constexpr std::uint16_t devtools_port = 9222;

/// The browser's /json/list. Unsupported if no browser listens.
struct ListTargets {
    static constexpr Tag tag = 150;
    using Reply = std::string;
    std::uint32_t budget_ms = 0;
};

/// The same, for WatchPage. Neither waits behind a slow CallBrowser.
struct ListWatchedTargets {
    static constexpr Tag tag = 153;
    using Reply = std::string;
    std::uint32_t budget_ms = 0;
};

/// One command to one tab. The connection is kept, and with it whatever a script has left there.
struct CallBrowser {
    static constexpr Tag tag = 151;
    /// Nothing if the command went out, but no answer came.
    using Reply = std::optional<std::string>;
    std::string tab;
    /// The `id` in the message.
    std::uint32_t id = 0;
    std::string message;
    std::uint32_t budget_ms = 0;
};

struct PageNews {
    /// Nothing if none came in time, or a dialog keeps the page from giving one.
    std::optional<std::string> answer;
    /// The page shows alert(), confirm() or the like.
    bool dialog = false;
    /// It grows whenever the tab starts for another document, or arrives there.
    std::uint32_t navigations = 0;
};

/// Like CallBrowser, but on a second connection to the tab, which follows the page's events from then on.
struct WatchPage {
    static constexpr Tag tag = 152;
    using Reply = PageNews;
    std::string tab;
    std::uint32_t id = 0;
    std::string message;
    std::uint32_t budget_ms = 0;
};

}  // namespace screenhost::wire
