#pragma once

#include <spdlog/spdlog.h>

#include "machine/guest/devtools_browser.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

/// Waits until the focused application has read its events from the desktop, and returns false on a timeout.
/// A browser reads its events however far behind its page is.
inline bool await_events_read(DesktopLink& desktop, const Budget& budget) {
    // A helper that is missing, or too old for the request, cannot tell.
    return desktop.try_call(wire::desktop::ConfirmInput{guest_limit_ms(budget)}, budget)
        .value_or(!budget.spent());
}

/// Finds out whether the focused application and a browser's page have handled input. Any thread may call.
class ApplicationWatch {
public:
    ApplicationWatch(DesktopLink& desktop, DevToolsBrowser& browser) : desktop_(desktop), browser_(browser) {}

    /// Call this after sending input.
    void note_input() {
        const std::lock_guard lock(mutex_);
        ++sent_;
        patience_ = Budget(input_patience);
    }

    /// See Input::await_handled().
    bool await_handled(const Budget& budget) {
        std::unique_lock lock(mutex_);
        const std::uint64_t sent = sent_;
        if (handled_ == sent) {
            return true;
        }
        const Budget limit = budget.at_most(std::max<Millis>(patience_.left(), second_chance));
        lock.unlock();
        // The browser is asked twice, since a page's handler can give it more work, such as a clipboard read.
        if (!await_events_read(desktop_, limit) ||
            (has_debugging_port() &&
             (await_page(limit, std::nullopt) || !await_events_read(desktop_, limit)))) {
            return false;
        }
        lock.lock();
        handled_ = std::max(handled_, sent);
        return true;
    }

    /// See Input::await_readiness().
    Readiness await_readiness(const Budget& budget) {
        if (!has_debugging_port()) {
            return Readiness::Ready;
        }
        std::unique_lock lock(mutex_);
        const bool pending = handled_ != sent_;
        const std::optional<Visit> given_up = given_up_;
        lock.unlock();
        // Earlier input may be about to start a navigation.
        if (pending && !await_events_read(desktop_, budget)) {
            return Readiness::Behind;
        }
        const std::optional<Visit> late = await_page(budget, given_up);
        lock.lock();
        given_up_ = late;
        if (!late) {
            return Readiness::Ready;
        }
        const bool loading = late->navigations > 0 && late != drawn_;
        return loading && late != given_up ? Readiness::Loading : Readiness::Behind;
    }

private:
    /// Under emulation, 400 typed characters put a page up to 17 s behind.
    static constexpr auto input_patience = 25s;
    /// An application that has used up `input_patience` is probably hung, and gets only this long.
    static constexpr auto second_chance = 3s;
    /// Several tabs are asked, since tabs opened in the background are listed before the tab in front.
    static constexpr std::size_t max_asked_tabs = 8;
    /// Each navigation interrupts the question to a page, which is then asked again up to this many times.
    static constexpr int max_interruptions = 8;

    /// Each navigation of a tab begins a new visit.
    struct Visit {
        std::string tab;
        std::uint32_t navigations = 0;
        bool operator==(const Visit&) const = default;
    };

    bool has_debugging_port() {
        const wire::desktop::FocusNews focus = desktop_.focus();
        const std::lock_guard lock(mutex_);
        return focus.kind == wire::desktop::ClassifyFocus::Kind::Chromium && focus.window != without_port_ &&
               desktop_.acknowledging_session() != 0;
    }

    /// Returns the visit that has not caught up. Returns nothing if the page has, or there is no page to ask.
    std::optional<Visit> await_page(const Budget& budget, const std::optional<Visit>& given_up) {
        const std::uint32_t window = desktop_.focus().window;
        try {
            std::vector<Tab> tabs = browser_.watched_tabs(budget);
            // The tab last seen in front is asked first, since a tab that loads in the background is silent.
            std::unique_lock lock(mutex_);
            const std::string in_front = drawn_.tab;
            lock.unlock();
            std::ranges::stable_partition(tabs, [&](const Tab& tab) { return tab.id == in_front; });
            tabs.resize(std::min(tabs.size(), max_asked_tabs));
            for (const Tab& tab : tabs) {
                Visit visit{tab.id};
                if (const PageAnswer answer = await_tab(visit, budget, given_up);
                    answer != PageAnswer::Hidden) {
                    return answer == PageAnswer::None ? std::optional(visit) : std::nullopt;
                }
            }
        } catch (const Error& error) {
            spdlog::debug("The browser's page cannot be asked: {}", error.what());
            if (error.code() == Code::UnsupportedCapability) {
                // The refusal is remembered on Windows, which takes two seconds to refuse a connection. It is
                // not on Linux, where X11 would give the window's id to the next browser.
                const std::lock_guard lock(mutex_);
                without_port_ = desktop_.is_windows() ? std::optional(window) : std::nullopt;
            } else if (guest_limit_ms(budget) < 500) {
                return Visit();
            }
        }
        return std::nullopt;
    }

    /// Only an answer shows which document the tab is on. After a wrong guess, the tab is asked again.
    PageAnswer await_tab(Visit& visit, const Budget& budget, const std::optional<Visit>& given_up) {
        std::unique_lock lock(mutex_);
        const Visit drawn = drawn_;
        lock.unlock();
        if (given_up && given_up->tab == visit.tab) {
            visit = *given_up;
        } else if (drawn.tab == visit.tab) {
            visit = drawn;
        }
        for (int round = 0; round < max_interruptions; ++round) {
            const Visit assumed = visit;
            const auto [answer, navigations] = browser_.watch_page(
                visit.tab, visit != drawn, visit == given_up ? budget.at_most(second_chance) : budget);
            visit.navigations = navigations;
            if (answer == PageAnswer::Ready && visit == assumed) {
                lock.lock();
                drawn_ = visit;
                return answer;
            }
            if (answer == PageAnswer::Dialog || answer == PageAnswer::Hidden ||
                (answer == PageAnswer::None && (assumed != given_up || visit == assumed))) {
                return answer;
            }
        }
        return PageAnswer::Interrupted;
    }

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
