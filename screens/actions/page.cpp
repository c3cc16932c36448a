#include <fmt/format.h>

#include "guest/wire/browser.hpp"
#include "screens/actions/action_runner.hpp"
#include "screens/actions/pending_input.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

using machine::PageOp;
using machine::Tab;

constexpr std::size_t page_characters = 8000;
constexpr std::size_t characters_after_a_step = 4000;
/// How long to pause after a step on the page, so that any navigation that it causes can start.
constexpr Millis step_aftermath = 100ms;

/// Returns no tabs if no browser has its debugging port open.
std::vector<Tab> open_tabs(const ActionRunner& runner) {
    try {
        return runner.pass.machine().browser().tabs(runner.budget);
    } catch (const Error& error) {
        return error.code() == Code::UnsupportedCapability ? std::vector<Tab>() : throw;
    }
}

void relaunch_browser(const ActionRunner& runner) {
    const wire::App browser = runner.find_app("browser");
    const auto its_windows = [&] {
        std::vector<wire::Window> windows = runner.windows();
        std::erase_if(windows, [&](const wire::Window& window) { return !belongs_to(window, browser); });
        return windows;
    };
    const std::vector<wire::Window> old = its_windows();
    const auto await_tabs = [&] {
        return runner.await(runner.budget.left() - 3s, [&] { return !open_tabs(runner).empty(); });
    };
    // A second start would open a second window, once the first start gets that far.
    if (old.empty() && runner.is_still_starting(browser)) {
        await_tabs();
        return;
    }
    ActionRunner::after_first_effect([&] {
        for (const wire::Window& window : old) {
            runner.applications.arrange({window.id, wire::ArrangeWindow::Verb::Close}, runner.budget);
        }
        runner.await(5s, [&] { return its_windows().empty(); });
        // Let the old browser exit. Otherwise it would open the new window itself, and ignore the flags.
        runner.pause(old.empty() ? 0s : 2s);
        std::vector<std::string> flags{fmt::format("--remote-debugging-port={}", wire::devtools_port)};
        flags.insert(flags.end(), old.empty() ? 0 : 1, "--restore-last-session");
        const std::vector<wire::Window> before = runner.windows();
        runner.applications.launch({browser.id, flags}, runner.budget);
        const Time launched_at = runner.services.context.clock.now();
        if (!await_tabs()) {
            runner.pass.screen().launches[browser.id] = {runner.pass.screen().incarnation(), launched_at,
                                                         before};
        }
    });
}

Tab choose_tab(const ActionRunner& runner, const std::vector<Tab>& tabs,
               const std::optional<std::string>& wanted) {
    const std::string title =
        wanted || tabs.size() < 2 ? "" : active_in(runner.windows()).value_or(wire::Window()).title;
    const auto found = std::ranges::find_if(tabs, [&](const Tab& tab) {
        return wanted ? tab.id == *wanted : !tab.title.empty() && title.starts_with(tab.title + " - ");
    });
    if (found == tabs.end() && (wanted || tabs.empty())) {
        throw invalid("tab", Problem::Malformed,
                      "The browser has no such tab. Leave 'tab' out, or take one from 'tabs'.");
    }
    return found != tabs.end() ? *found : tabs.front();
}

void read_page(const ActionRunner& runner, const action::OnPage& on, PageReport& report) {
    if (!await_input_handled(runner.pass)) {
        report.note = "The application in front has not yet handled all input, so the page may still change.";
    }
    int& next_ref = runner.pass.screen().next_page_ref;
    Tab& tab = report.tab.value();
    const std::size_t limit = on.step.op == PageOp::Read ? page_characters : characters_after_a_step;
    const machine::PageText& text = report.text.emplace(
        runner.pass.machine().browser().read(tab.id, {on.query, limit, next_ref}, runner.budget));
    next_ref = std::max(1, text.next_ref);
    tab = {tab.id, text.title, text.url};
    runner.pass.check();
    if (!runner.pass.caller().is_person()) {
        note_look(runner.pass);
    }
}

void take_step(const ActionRunner& runner, const action::OnPage& on, PageReport& report) {
    machine::Browser& browser = runner.pass.machine().browser();
    const Tab before = report.tab.value();
    // A step reaches the page through DevTools, so first wait for earlier keystrokes and clicks.
    if (on.step.op != PageOp::Navigate && on.step.op != PageOp::Back) {
        require_input_handled(runner.pass);
    }
    browser.perform(before.id, on.step, runner.budget);
    if (on.step.op == PageOp::Press) {
        runner.input.tap(on.keys, runner.budget);
    }
    try {
        runner.pause(on.read_after ? step_aftermath : 0ms);
        if (on.read_after) {
            read_page(runner, on, report);
        }
        report.tabs = browser.tabs(runner.budget);
        for (const Tab& tab : report.tabs) {
            report.tab = tab.id == before.id && !report.text ? tab : report.tab;
        }
        report.navigated = report.tab->url != before.url;
    } catch (const Error& error) {
        report = {.ready = true,
                  .note = std::string("The step was taken, but the page could not be read afterwards. ") +
                          error.what()};
    }
}

}  // namespace

void ActionRunner::operator()(const action::OnPage& on) const {
    const bool preparing = on.step.op == PageOp::Prepare;
    PageReport report{.tabs = preparing ? open_tabs(*this) : pass.machine().browser().tabs(budget)};
    if (preparing && report.tabs.empty() && on.relaunch) {
        relaunch_browser(*this);
        report.tabs = open_tabs(*this);
    }
    report.ready = !preparing || !report.tabs.empty();
    if (report.ready) {
        report.tab = choose_tab(*this, report.tabs, on.tab);
    } else {
        report.note = on.relaunch ? "The browser has been started, but has not opened its debugging port "
                                    "yet. Send 'prepare' again without 'relaunch'."
                                  : "No browser has its debugging port open. Send 'prepare' with 'relaunch': "
                                    "true, which restarts the browser.";
    }
    const Mask secrets = this->secrets();
    try {
        if (on.step.op == PageOp::Read) {
            read_page(*this, on, report);
        } else if (!preparing) {
            take_step(*this, on, report);
        }
    } catch (const Error& error) {
        // Mask secrets, since an error message can quote the page.
        throw error.saying(masked(error.what(), secrets));
    }

    const auto mask = [&](Tab& tab) { tab = {tab.id, masked(tab.title, secrets), masked(tab.url, secrets)}; };
    std::ranges::for_each(report.tabs, mask);
    if (report.tab) {
        mask(*report.tab);
    }
    if (report.text) {
        report.text->rows = masked(report.text->rows, secrets);
    }
    result.page =
        pass.interruption() ? PageReport{.ready = report.ready, .note = report.note} : std::move(report);
}

}  // namespace screenhost::screens
