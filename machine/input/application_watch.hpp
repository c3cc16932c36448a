#pragma once

#include "machine/guest/devtools_browser.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

/// Waits until the focused application has read the events that the desktop has for it, which a browser does
/// however far behind its page is. False if it has not in time.
bool await_events_read(DesktopLink& desktop, const Budget& budget);

/// Follows input beyond the desktop, into the focused application and a browser's page. For any thread.
class ApplicationWatch {
public:
    ApplicationWatch(DesktopLink& desktop, DevToolsBrowser& browser) : desktop_(desktop), browser_(browser) {}

    /// To be called after input has been sent.
    void note_input();
    /// See Input for these two.
    bool await_handled(const Budget& budget);
    Readiness await_readiness(const Budget& budget);

private:
    /// One document of one tab.
    struct Visit {
        std::string tab;
        std::uint32_t navigations = 0;
        bool operator==(const Visit&) const = default;
    };

    bool has_debugging_port();
    /// Nothing if the page has caught up, or there is none to ask. Otherwise, the visit that has not.
    std::optional<Visit> await_page(const Budget& budget, const std::optional<Visit>& given_up);
    PageAnswer await_tab(Visit& visit, const Budget& budget, const std::optional<Visit>& given_up);

    DesktopLink& desktop_;
    DevToolsBrowser& browser_;

    std::mutex mutex_;
    /// Counts of the calls of `note_input`.
    std::uint64_t sent_ = 0;
    std::uint64_t handled_ = 0;
    /// How long the last input is still worth a long wait.
    Budget patience_{0s};
    /// The browser's window that turned out to have no debugging port.
    std::optional<std::uint32_t> without_port_;
    /// The last visit that is known to have been drawn.
    Visit drawn_;
    /// The visit for which `await_readiness` has last waited in vain.
    std::optional<Visit> given_up_;
};

}  // namespace screenhost::machine
