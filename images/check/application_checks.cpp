#include "images/check/application_checks.hpp"

#include "guest/wire/browser.hpp"
#include "images/check/channel_checks.hpp"
#include "images/check/command.hpp"

namespace screenhost::images {
namespace {

constexpr Millis look_again_after = 500ms;
const std::string page_text = "screenhost has read this page";

auto in_category(const char* category) {
    return [category](const wire::App& app) { return std::ranges::count(app.categories, category) != 0; };
}

/// Whether the application is a browser of Chromium's family. Only those have a debugging port.
bool has_debugging_port(const wire::App& app) {
    const std::string id = lower_case(app.id);
    return in_category("WebBrowser")(app) &&
           (id.find("chrom") != std::string::npos || id.find("edge") != std::string::npos);
}

/// Each check returns what it found, or throws what went wrong.
struct ApplicationChecks {
    machine::Machine& machine;
    const Os os;
    /// page() and shortcut() use what launch() has opened.
    std::optional<wire::App> launched;
    std::optional<wire::Window> launched_window;

    /// Launches the browser, or else a terminal.
    std::string launch(const Budget& budget) {
        const std::vector<wire::App> apps = machine.applications().apps(budget);
        auto app = std::ranges::find_if(apps, has_debugging_port);
        if (app == apps.end()) {
            app = std::ranges::find_if(apps, in_category("TerminalEmulator"));
        }
        if (app == apps.end()) {
            throw Error(Code::Internal,
                        fmt::format("None of the {} applications is a browser or a terminal.", apps.size()));
        }
        wire::LaunchApp request{app->id};
        if (has_debugging_port(*app)) {
            request.arguments = {fmt::format("--remote-debugging-port={}", wire::devtools_port)};
        }
        const wire::Window window = window_of(request, budget);
        launched = *app;
        launched_window = window;
        return fmt::format("{}, one of {} applications, runs as {}", app->id, apps.size(),
                           owner_of(window, budget));
    }

    /// Windows starts a browser as a program, and every other application as an item of the Start menu.
    std::string editor(const Budget& budget) {
        const std::vector<wire::App> apps = machine.applications().apps(budget);
        const auto app = std::ranges::find_if(apps, in_category("TextEditor"));
        if (app == apps.end()) {
            throw Caveat("Not tried, since the Start menu has no Notepad.");
        }
        return fmt::format("{} runs as {}", app->id, owner_of(window_of({app->id}, budget), budget));
    }

    /// Returns the user whose process has the window. Throws unless commands run as that user too.
    std::string owner_of(const wire::Window& window, const Budget& budget) {
        const auto owners = Command::start(
            machine.commands(),
            {.command = os == Os::Linux
                            ? R"(stat -c %U "/proc/$PROCESS"; echo "$USER")"
                            : R"ps((Get-CimInstance Win32_Process -Filter "ProcessId = $env:PROCESS" |
                                              Invoke-CimMethod -MethodName GetOwner).User; $env:USERNAME)ps",
             .env = {{"PROCESS", std::to_string(window.pid)}}},
            budget);
        const std::string unknown = "The window's owner is unknown.";
        const std::string owner = owners->line(unknown, budget);
        expect_same("The window's owner", lower_case(owner), lower_case(owners->line(unknown, budget)));
        return clip(owner, 80);
    }

    std::string page(const Budget& budget) {
        if (!launched) {
            throw Error(Code::Internal, "Not tried, since no application was launched.");
        }
        if (!has_debugging_port(*launched)) {
            const char* problem = "The image has no Chromium, Chrome or Edge, which the browser route needs.";
            os == Os::Linux ? throw Caveat(problem) : throw Error(Code::Internal, problem);
        }
        const std::string tab = await_tab(budget);
        machine.browser().perform(
            tab, {.op = machine::PageOp::Navigate, .value = "data:text/html,<h1>" + page_text}, budget);
        while (machine.browser().read(tab, {.max_characters = 1000}, budget).rows.find(page_text) ==
               std::string::npos) {
            if (!budget.pause(look_again_after)) {
                throw Error(Code::Internal, "The browser does not show the test page.");
            }
        }
        check_connection(machine, budget);
        return "opened and read through the debugging port, which a tunnel reaches too";
    }

    /// Presses keys that the system handles before any application. Each press must also be acknowledged.
    std::string shortcut(const Budget& budget) {
        const auto press = [&](const char* keys) { machine.input().tap(qmp::parse_chord(keys), budget); };
        const std::optional<wire::Window> window =
            os == Os::Windows ? window_from([&] { press("win+r"); }, "Win+R opened no window.", budget)
                              : launched_window;
        if (!window) {
            throw Error(Code::Internal, "Not tried, since no application was launched.");
        }
        const auto is_it = [&](const wire::Window& each) { return each.id == window->id; };
        machine.applications().arrange({window->id, wire::ArrangeWindow::Verb::Focus}, budget);
        await_windows(
            [&](const auto& open) {
                return std::ranges::any_of(
                    open, [&](const wire::Window& each) { return is_it(each) && each.active; });
            },
            "The window did not take the focus.", budget);
        press("alt+f4");
        await_windows([&](const auto& open) { return std::ranges::none_of(open, is_it); },
                      "Alt+F4 did not close the window.", budget);
        return os == Os::Windows ? "Win+R opened a window, and Alt+F4 closed it" : "Alt+F4 closed the window";
    }

    void await_windows(const std::function<bool(const std::vector<wire::Window>&)>& ready,
                       const std::string& otherwise, const Budget& budget) {
        while (!ready(machine.applications().windows(budget))) {
            // Give up while there is time left, so that the failure is not a call's timeout.
            if (!budget.pause(look_again_after) || budget.left() < 10s) {
                throw Error(Code::Internal, otherwise);
            }
        }
    }

    wire::Window window_of(const wire::LaunchApp& request, const Budget& budget) {
        try {
            return window_from([&] { machine.applications().launch(request, budget); },
                               request.id + " opened no window.", budget);
        } catch (const Error& error) {
            const auto state = machine.applications().follow_launch(request.id, budget);
            if (!state || !state->exit_code) {
                throw;
            }
            throw Error(error.code(), fmt::format("{} It ended with exit code {}.", error.what(),
                                                  state->exit_code.value()));
        }
    }

    /// Calls `open`, and returns the first window that is new after it.
    wire::Window window_from(const std::function<void()>& open, const std::string& otherwise,
                             const Budget& budget) {
        const std::vector<wire::Window> before = machine.applications().windows(budget);
        open();
        wire::Window found;
        await_windows(
            [&](const std::vector<wire::Window>& now) {
                const auto fresh = std::ranges::find_if(
                    now, [&](const wire::Window& window) { return machine::is_new(window, before); });
                found = fresh != now.end() ? *fresh : found;
                return fresh != now.end();
            },
            otherwise, budget);
        return found;
    }

    std::string await_tab(const Budget& budget) {
        std::string problem = "It has no tab.";
        while (budget.left() > 30s && budget.pause(look_again_after)) {
            try {
                if (const std::vector<machine::Tab> tabs = machine.browser().tabs(budget); !tabs.empty()) {
                    return tabs.front().id;
                }
            } catch (const Error& error) {
                problem = error.what();
            }
        }
        throw Error(Code::Internal, "The browser's debugging port does not work. " + problem);
    }
};

}  // namespace

void check_applications(machine::Machine& machine, Os os, const std::stop_token& stop,
                        const CheckRunner& run) {
    ApplicationChecks checks{machine, os};
    if (os == Os::Windows) {
        run("editor", [&] { return checks.editor(Budget(check_limit, stop)); });
    }
    run("launch", [&] { return checks.launch(Budget(check_limit, stop)); });
    run("page", [&] { return checks.page(Budget(check_limit, stop)); });
    run("shortcut", [&] { return checks.shortcut(Budget(check_limit, stop)); });
}

}  // namespace screenhost::images
