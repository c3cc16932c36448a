#pragma once

#include <spdlog/spdlog.h>

#include "machine/guest/devtools_browser.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

/// Waits until the focused application has read its input events, and returns false on a timeout. For a
/// browser, this does not mean that the page has handled them.
inline bool await_events_read(DesktopLink& desktop, const Budget& budget) {
    // If the guest's helper is missing or too old for this request, report success unless time ran out.
    return desktop.try_call(wire::desktop::ConfirmInput{guest_limit_ms(budget)}, budget)
        .value_or(!budget.spent());
}

/// Finds out whether the focused application and a browser's page have handled input. Any thread may call.
class ApplicationWatch {
public:
    ApplicationWatch(DesktopLink& desktop, DevToolsBrowser& browser) : desktop_(desktop), browser_(browser) {}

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
        // Wait for the browser again after the page, which can give it more work, such as a clipboard read.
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
        // Wait for earlier input first, since it may be about to start a navigation.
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
    /// How long an application has to handle input. Under emulation, 400 characters can take a page 17 s.
    static constexpr auto input_patience = 25s;
    /// The shorter wait for an application that has already used up `input_patience`, and is probably hung.
    static constexpr auto second_chance = 3s;
    /// How many tabs to check to find the visible one. Tabs opened in the background are listed before it.
    static constexpr std::size_t max_asked_tabs = 8;
    /// How many times await_tab() asks a page again after a navigation has interrupted the request.
    static constexpr int max_interruptions = 8;

    /// Identifies one document in a tab. Each navigation begins a new visit.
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

    /// Waits for the visible page to handle its input. Returns its Visit on a timeout, and otherwise nothing.
    std::optional<Visit> await_page(const Budget& budget, const std::optional<Visit>& given_up) {
        const std::uint32_t window = desktop_.focus().window;
        try {
            std::vector<Tab> tabs = browser_.watched_tabs(budget);
            // Start with the tab most recently seen in front. A background tab that is loading won't answer.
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
                // Remember that this window has no debugging port, but only on Windows, where a refused
                // connection takes two seconds. X11 would reuse the window's id for the next browser.
                const std::lock_guard lock(mutex_);
                without_port_ = desktop_.is_windows() ? std::optional(window) : std::nullopt;
            } else if (guest_limit_ms(budget) < 500) {
                return Visit();
            }
        }
        return std::nullopt;
    }

    /// Waits for one tab to handle its input. Which document the tab shows is known only from its answer, so
    /// this guesses `visit`, and asks again if the guess was wrong.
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
    /// The time left to wait for the application to handle the latest input.
    Budget patience_{0s};
    /// The id of a browser window that turned out to have no debugging port.
    std::optional<std::uint32_t> without_port_;
    /// The last visit whose page is known to have been drawn.
    Visit drawn_;
    /// The visit on which await_readiness() last timed out.
    std::optional<Visit> given_up_;
};

}  // namespace screenhost::machine
