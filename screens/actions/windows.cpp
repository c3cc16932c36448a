#include "screens/actions/action_runner.hpp"

namespace screenhost::screens {
namespace {

using WindowVerb = wire::ArrangeWindow::Verb;

/// How long to wait for a window request to take effect. The window manager or application may ignore it.
constexpr Millis window_patience = 2s;

bool has_obeyed(const std::vector<wire::Window>& windows, const wire::ArrangeWindow& request,
                const wire::Window& before) {
    const auto window = std::ranges::find(windows, request.id, &wire::Window::id);
    if (window == windows.end()) {
        return true;
    }
    switch (request.verb) {
        case WindowVerb::Focus:
            return window->active;
        case WindowVerb::Maximize:
            return window->state == wire::WindowState::Maximized;
        case WindowVerb::Minimize:
            return window->state == wire::WindowState::Minimized;
        case WindowVerb::Restore:
            return window->state == wire::WindowState::Normal;
        case WindowVerb::Place:
            return window->box == request.box ||
                   (window->box != before.box && before.state == wire::WindowState::Normal);
        case WindowVerb::Close:
            // The application may open a dialog to ask first, which counts as obeying.
            return std::any_of(windows.begin(), window, [&](const wire::Window& other) {
                return other.active && other.pid == before.pid;
            });
    }
    return true;
}

}  // namespace

void ActionRunner::report_window(std::uint32_t id) const {
    for (const wire::Window& window : services.desktop_reader.windows(pass, space)) {
        if (window.id == id) {
            result.window = window;
        }
    }
}

bool ActionRunner::focus_window(std::uint32_t id) const {
    const auto is_active = [&] { return active_in(windows()).value_or(wire::Window()).id == id; };
    if (is_active()) {
        return true;
    }
    applications.arrange({id, WindowVerb::Focus}, budget);
    return await(window_patience, is_active);
}

void ActionRunner::operator()(const action::Arrange& arrange) const {
    const wire::Window before = window_in(windows(), arrange.window, action.field + "window");
    const Size desktop = input.desktop_size(budget);
    const auto across = [&](std::optional<int> given, int otherwise) {
        return given ? *given * desktop.width / space.width : otherwise;
    };
    const auto down = [&](std::optional<int> given, int otherwise) {
        return given ? *given * desktop.height / space.height : otherwise;
    };
    const Point corner{across(arrange.x, before.box.x0), down(arrange.y, before.box.y0)};
    const wire::ArrangeWindow request{
        arrange.window,
        arrange.verb,
        {corner.x, corner.y, corner.x + across(arrange.width, before.box.width()),
         corner.y + down(arrange.height, before.box.height())}};
    applications.arrange(request, budget);
    after_first_effect([&] {
        await(window_patience, [&] { return has_obeyed(windows(), request, before); });
        report_window(arrange.window);
    });
}

}  // namespace screenhost::screens
