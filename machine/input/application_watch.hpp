#pragma once

#include "machine/guest/devtools_browser.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

/// Waits until the focused application has read its events from the desktop, and returns false on a timeout.
/// A browser reads its events however far behind its page is.
bool await_events_read(DesktopLink& desktop, const Budget& budget);

/// Finds out whether the focused application and a browser's page have handled input. Any thread may call.
class ApplicationWatch {
public:
    ApplicationWatch(DesktopLink& desktop, DevToolsBrowser& browser) : desktop_(desktop), browser_(browser) {}

    /// Call this after sending input.
    void note_input();
    /// These two implement the functions of the same names in Input.
    bool await_handled(const Budget& budget);
    Readiness await_readiness(const Budget& budget);

private:
    /// Each navigation of a tab begins a new visit.
    struct Visit {
        std::string tab;
        std::uint32_t navigations = 0;
        bool operator==(const Visit&) const = default;
    };

    bool has_debugging_port();
    /// Returns the visit that has not caught up. Returns nothing if the page has, or there is no page to ask.
    std::optional<Visit> await_page(const Budget& budget, const std::optional<Visit>& given_up);
    PageAnswer await_tab(Visit& visit, const Budget& budget, const std::optional<Visit>& given_up);

    DesktopLink& desktop_;
    DevToolsBrowser& browser_;

    std::mutex mutex_;
    /// note_input() has been called `sent_` times, and the application has handled the first `handled_`.
    std::uint64_t sent_ = 0;
    std::uint64_t handled_ = 0;
    /// Until this budget is spent, the last input is worth a long wait.
    Budget patience_{0s};
    /// This browser window turned out to have no debugging port.
    std::optional<std::uint32_t> without_port_;
    /// This is the last visit whose page is known to have been drawn.
    Visit drawn_;
    /// await_readiness() last waited in vain for this visit.
    std::optional<Visit> given_up_;
};

}  // namespace screenhost::machine
