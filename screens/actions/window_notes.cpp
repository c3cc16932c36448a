#include "screens/actions/window_notes.hpp"

namespace screenhost::screens {
namespace {

constexpr Seconds window_list_patience{2};
/// How long a click waits for the window that it has hit to get the keyboard.
constexpr Millis focus_patience = 250ms;

template <typename... Kinds>
bool is_one_of(const Action& action) {
    return (std::holds_alternative<Kinds>(action.what) || ...);
}

}  // namespace

bool WindowNotes::look() {
    if (wanted_) {
        try {
            latest_ =
                pass_.machine().applications().reported_windows(pass_.budget().at_most(window_list_patience));
            first_ = first_.value_or(latest_);
        } catch (const Error&) {
            wanted_ = false;
        }
    }
    return wanted_;
}

std::optional<wire::Window> WindowNotes::receiver_of(const ActionRunner& runner) const {
    using namespace action;
    if (is_one_of<Type, Press, SetKeys>(runner.action)) {
        return active_in(latest_);
    }
    if (runner.element != nullptr && is_one_of<OnElement>(runner.action)) {
        const auto found = std::ranges::find(latest_, runner.element->window, &wire::Window::id);
        return found != latest_.end() ? std::optional(*found) : std::nullopt;
    }
    const auto* drag = std::get_if<Drag>(&runner.action.what);
    const std::optional<Point> at =
        drag != nullptr && !drag->path.empty() ? drag->path.front() : runner.result.cursor;
    return at ? window_at(latest_, runner.on_desktop(at).value()) : std::nullopt;
}

void WindowNotes::after_input(const ActionRunner& runner) {
    if (!wanted_ || runner.result.window) {
        return;
    }
    try {
        const std::optional<wire::Window> receiver = receiver_of(runner);
        if (!receiver || !receiver->ordinary) {
            return;
        }
        runner.result.window = services_.desktop_reader.shown(pass_, {*receiver}, runner.space).front();
        if (const std::uint32_t active = active_in(latest_).value_or(wire::Window()).id;
            is_one_of<action::Click>(runner.action) && !receiver->active) {
            runner.await(focus_patience,
                         [&] { return !look() || active_in(latest_).value_or(wire::Window()).id != active; });
        }
    } catch (const Error&) {
        // The input has gone in, so this must not count as its failure.
        wanted_ = false;
    }
}

void WindowNotes::conclude(BatchResult& result) {
    if (!look()) {
        return;
    }
    try {
        const std::vector<wire::Window> shown = services_.desktop_reader.shown(pass_, latest_, result.space);
        WindowChanges& changes = result.windows.emplace(WindowChanges{active_in(shown)});
        std::ranges::copy_if(shown, std::back_inserter(changes.opened), [&](const wire::Window& window) {
            return machine::is_new(window, first_.value());
        });
    } catch (const Error&) {
        wanted_ = false;
    }
}

}  // namespace screenhost::screens
