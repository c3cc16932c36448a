#include <fmt/format.h>

#include "common/text.hpp"
#include "screens/actions/action_runner.hpp"
#include "screens/reading/search.hpp"

namespace screenhost::screens {
namespace {

/// The wait for a launched window ends this long before the call's deadline, to leave time for later steps.
constexpr Millis time_after_a_launch = 4s;
/// After this long, a program that still runs without a window no longer counts as starting.
constexpr auto longest_start = 10min;

/// Whether process `pid` owns one of `windows`. This recognizes an application that ran before the launch.
bool has_window_in(const std::vector<wire::Window>& windows, std::uint32_t pid) {
    return pid != 0 && std::ranges::count(windows, pid, &wire::Window::pid) != 0;
}

/// Finds the window that a launch has opened, among other windows that may have opened meanwhile.
class WindowSearch {
public:
    WindowSearch(const wire::App& app, const std::vector<wire::Window>& before)
        : app_(app), before_(before) {}

    /// `state` is empty if the guest cannot tell which processes the launch has started.
    std::optional<wire::Window> find(const std::vector<wire::Window>& windows,
                                     const std::optional<wire::LaunchState>& state) const {
        const auto started_by_it = [&](const wire::Window& window) {
            return state && is_new(window) && std::ranges::count(state->pids, window.pid) != 0;
        };
        // An instance that was already running may open the window instead, or raise its existing one.
        const auto of_its_class = [&](const wire::Window& window) {
            return belongs_to(window, app_) && (is_new(window) || (window.active && !was_active(window)));
        };
        // A wrapper may hand over to a running application, whose windows have a different class.
        const auto handed_over = [&](const wire::Window& window) {
            return is_new(window) && (!state || (state->exit_code == 0 && !was_running() &&
                                                 has_window_in(before_, window.pid)));
        };
        using Rule = std::function<bool(const wire::Window&)>;
        for (const Rule& rule : std::initializer_list<Rule>{started_by_it, of_its_class, handed_over}) {
            if (const auto found = std::ranges::find_if(windows, rule); found != windows.end()) {
                return *found;
            }
        }
        return std::nullopt;
    }

    /// A non-zero exit is no failure if the application was already running: some do so after handing over.
    bool has_failed(const std::optional<wire::LaunchState>& state) const {
        return state && state->exit_code.value_or(0) != 0 && !was_running();
    }

private:
    bool is_new(const wire::Window& window) const { return machine::is_new(window, before_); }

    bool was_active(const wire::Window& window) const {
        return active_in(before_).value_or(wire::Window()).id == window.id;
    }

    bool was_running() const {
        return std::ranges::any_of(before_, [&](const wire::Window& old) { return belongs_to(old, app_); });
    }

    const wire::App& app_;
    const std::vector<wire::Window>& before_;
};

std::optional<wire::Window> window_to_reuse(const std::vector<wire::Window>& windows, const wire::App& app,
                                            const LastLaunch& last) {
    const auto found = std::ranges::find_if(windows, [&](const wire::Window& window) {
        return belongs_to(window, app) ||
               (last.window && last.window->id == window.id && last.window->pid == window.pid);
    });
    return found == windows.end() ? std::nullopt : std::optional(*found);
}

/// Whether any process of the launch is still running. Assumes so if the guest cannot tell.
bool has_processes(const std::optional<wire::LaunchState>& state) {
    return !state || !state->pids.empty();
}

wire::Window await_window(const ActionRunner& runner, const wire::App& app, LastLaunch& launch) {
    const WindowSearch search(app, launch.before);
    std::optional<wire::LaunchState> state;
    ActionRunner::after_first_effect([&] {
        runner.await(runner.budget.left() - time_after_a_launch, [&] {
            // List the windows first, so that `state` includes the process of any window in the list.
            const std::vector<wire::Window> windows = runner.windows();
            state = runner.applications.follow_launch(app.id, runner.budget);
            launch.window = search.find(windows, state);
            return launch.window || search.has_failed(state);
        });
    });
    if (launch.window) {
        launch.before.clear();
        return *launch.window;
    }
    if (search.has_failed(state)) {
        throw invalid(
            runner.action.field + "app", Problem::Malformed,
            fmt::format("{} ended with exit code {} before it had a window. Run it as a command to see why.",
                        app.id, state.value().exit_code.value()));
    }
    // The batch must stop here, since its later actions were meant for the missing window.
    throw Error(
        Code::OutcomeUnknown,
        fmt::format("{} has been started, but has no window yet. To wait for longer, launch it with 'reuse', "
                    "which does not start it again.",
                    app.id))
        .with("still_starting", has_processes(state));
}

}  // namespace

wire::App ActionRunner::find_app(const std::string& wanted) const {
    const std::vector<wire::App> all = applications.apps(budget);
    const std::map<std::string, std::string> kinds = {{"browser", "WebBrowser"},
                                                      {"terminal", "TerminalEmulator"},
                                                      {"editor", "TextEditor"},
                                                      {"files", "FileManager"}};
    const auto kind = kinds.find(lower_case(wanted));
    std::vector<std::string> ids;
    for (const wire::App& app : all) {
        if (same_text(app.id, wanted) || same_text(app.name, wanted)) {
            return app;
        }
        if (mentions(app.id, wanted) || mentions(app.name, wanted)) {
            ids.push_back(app.id);
        }
    }
    for (const wire::App& app : all) {
        if (kind != kinds.end() ? std::ranges::count(app.categories, kind->second) != 0
                                : ids == std::vector{app.id}) {
            return app;
        }
    }
    const bool several = ids.size() > 1;
    for (const wire::App& app : several ? std::vector<wire::App>() : all) {
        ids.push_back(app.id);
    }
    throw invalid(action.field + "app", Problem::Malformed,
                  fmt::format("'{}' names {}. Give one of: {}", wanted,
                              several ? "several applications" : "no application", fmt::join(ids, ", ")));
}

bool ActionRunner::is_still_starting(const wire::App& app) const {
    const LastLaunch& last = pass.screen().launches[app.id];
    if (last.incarnation != pass.screen().incarnation() || last.window ||
        services.context.clock.now() > last.at + longest_start) {
        return false;
    }
    return has_processes(applications.follow_launch(app.id, budget));
}

void ActionRunner::operator()(const action::Launch& launch) const {
    const wire::App app = find_app(launch.app);
    result.app = app.id;
    const int incarnation = pass.screen().incarnation();
    LastLaunches& launches = pass.screen().launches;
    std::erase_if(launches, [&](const auto& each) { return each.second.incarnation != incarnation; });
    LastLaunch& last = launches[app.id];

    std::vector<wire::Window> open = windows();
    std::optional<wire::Window> window = launch.reuse ? window_to_reuse(open, app, last) : std::nullopt;
    if (window) {
        last = {.incarnation = incarnation, .window = window};
    } else {
        if (!launch.reuse || !is_still_starting(app)) {
            applications.launch({app.id}, budget);
            last = {incarnation, services.context.clock.now(), std::move(open)};
        }
        window = await_window(*this, app, last);
    }
    after_first_effect([&] {
        focus_window(window->id);
        report_window(window->id);
    });
}

}  // namespace screenhost::screens
