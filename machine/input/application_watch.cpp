#include "machine/input/application_watch.hpp"

#include <spdlog/spdlog.h>

namespace screenhost::machine {
namespace {

/// Under emulation, 400 typed characters put a page up to 17 s behind.
constexpr auto input_patience = 25s;
/// An application that has used up `input_patience` is probably hung, and gets only this long.
constexpr auto second_chance = 3s;
/// Several tabs are asked, since tabs that were opened in the background are listed before the tab in front.
constexpr std::size_t max_asked_tabs = 8;
/// Each navigation interrupts the question to a page, which is then asked again up to this many times.
constexpr int max_interruptions = 8;

}  // namespace

bool await_events_read(DesktopLink& desktop, const Budget& budget) {
    // A helper that is missing, or too old for the request, cannot tell.
    return desktop.try_call(wire::desktop::ConfirmInput{guest_limit_ms(budget)}, budget)
        .value_or(!budget.spent());
}

void ApplicationWatch::note_input() {
    const std::lock_guard lock(mutex_);
    ++sent_;
    patience_ = Budget(input_patience);
}

bool ApplicationWatch::await_handled(const Budget& budget) {
    std::unique_lock lock(mutex_);
    const std::uint64_t sent = sent_;
    if (handled_ == sent) {
        return true;
    }
    const Budget limit = budget.at_most(std::max<Millis>(patience_.left(), second_chance));
    lock.unlock();
    // The browser is asked twice, since a page's handler can give it more work, such as taking the clipboard.
    if (!await_events_read(desktop_, limit) ||
        (has_debugging_port() && (await_page(limit, std::nullopt) || !await_events_read(desktop_, limit)))) {
        return false;
    }
    lock.lock();
    handled_ = std::max(handled_, sent);
    return true;
}

Readiness ApplicationWatch::await_readiness(const Budget& budget) {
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

bool ApplicationWatch::has_debugging_port() {
    const wire::desktop::FocusNews focus = desktop_.focus();
    const std::lock_guard lock(mutex_);
    return focus.kind == wire::desktop::ClassifyFocus::Kind::Chromium && focus.window != without_port_ &&
           desktop_.acknowledging_session() != 0;
}

std::optional<ApplicationWatch::Visit> ApplicationWatch::await_page(const Budget& budget,
                                                                    const std::optional<Visit>& given_up) {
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
            if (const PageAnswer answer = await_tab(visit, budget, given_up); answer != PageAnswer::Hidden) {
                return answer == PageAnswer::None ? std::optional(visit) : std::nullopt;
            }
        }
    } catch (const Error& error) {
        spdlog::debug("The browser's page cannot be asked: {}", error.what());
        if (error.code() == Code::UnsupportedCapability) {
            // The refusal is remembered on Windows, which takes two seconds to refuse a connection. It is not
            // on Linux, where X11 would give the window's id to the next browser.
            const std::lock_guard lock(mutex_);
            without_port_ = desktop_.is_windows() ? std::optional(window) : std::nullopt;
        } else if (guest_limit_ms(budget) < 500) {
            return Visit();
        }
    }
    return std::nullopt;
}

// Only an answer shows which document the tab is on. If that was not the assumed one, the tab is asked again.
PageAnswer ApplicationWatch::await_tab(Visit& visit, const Budget& budget,
                                       const std::optional<Visit>& given_up) {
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

}  // namespace screenhost::machine
