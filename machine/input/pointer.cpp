#include "machine/input/desktop_input.hpp"

namespace screenhost::machine {
namespace {

using Which = wire::desktop::AwaitApplication::Which;

constexpr auto drag_step_time = 8ms;
/// An extra pause in a drag. Toolkits handle motion only when idle, which is after they answer our ping.
constexpr auto drag_rest_time = 40ms;
/// This many pixels exceed every toolkit's threshold for starting a drag.
constexpr int drag_start_distance = 16;

int pixels_between(Point from, Point to) {
    return std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
}

/// Returns the path after its first point, with points added so that applications see a continuous motion.
std::vector<Point> drag_steps(const std::vector<Point>& path) {
    const int most_per_leg = std::max(2, 24 / static_cast<int>(path.size()));
    std::vector<Point> steps;
    for (std::size_t leg = 1; leg < path.size(); ++leg) {
        const Point from = path[leg - 1];
        const Point to = path[leg];
        const int count = std::clamp(pixels_between(from, to) / 8, 1, most_per_leg);
        for (int i = 1; i <= count; ++i) {
            steps.push_back({from.x + (to.x - from.x) * i / count, from.y + (to.y - from.y) * i / count});
        }
    }
    return steps;
}

}  // namespace

void DesktopInput::move(Point to, const Budget& budget) {
    run(budget, [&](Call& call) { call.stream.move_pointer(to, desktop_size(budget)); });
}

void DesktopInput::click(std::optional<Point> at, Button button, int count, const qmp::Chord& modifiers,
                         const Budget& budget) {
    desktop_.require_window_manager();
    run(budget, [&](Call& call) {
        aim(call, at, budget);
        with_modifiers(call, modifiers, [&] {
            call.stream.set_button(button, false);
            for (int i = 0; i < count; ++i) {
                // Wait for the previous click to arrive. A window manager holds each press while it decides
                // on the focus, and xfwm4 loses a click that is queued behind a held press.
                if (i > 0) {
                    call.stream.drain();
                }
                call.stream.make_room_for_click();
                call.stream.set_button(button, true);
                call.stream.set_button(button, false);
            }
        });
    });
}

// The drag waits for the source and target applications to respond, rather than for fixed times. They must
// negotiate the drop, and nothing is dropped if the button is released before they have agreed.
void DesktopInput::drag(const std::vector<Point>& path, Button button, const qmp::Chord& modifiers,
                        const Budget& budget) {
    desktop_.require_window_manager();
    run(budget, [&](Call& call) {
        const Size size = desktop_size(budget);
        const auto rest = [&](Which which) {
            call.planner.await_application(which);
            call.stream.pause(drag_rest_time);
        };
        call.stream.set_button(button, false);
        call.stream.move_pointer(path.at(0), size);
        with_modifiers(call, modifiers, [&] {
            call.stream.set_button(button, true);
            rest(Which::Focused);
            bool started = false;
            for (const Point step : drag_steps(path)) {
                call.stream.move_pointer(step, size);
                call.stream.drain();
                call.stream.pause(drag_step_time);
                if (!started && pixels_between(path.front(), step) >= drag_start_distance) {
                    started = true;
                    rest(Which::Focused);
                }
            }
            // Move twice: a drop target may need one motion event to inspect the data, and another to accept.
            for (int round = 0; round < 2; ++round) {
                call.stream.move_pointer(path.back(), size);
                rest(Which::Focused);
                rest(Which::UnderPointer);
            }
            call.stream.set_button(button, false);
            call.planner.await_application(Which::Focused);
        });
    });
}

void DesktopInput::scroll(std::optional<Point> at, int dx, int dy, const qmp::Chord& modifiers,
                          const Budget& budget) {
    desktop_.require_window_manager();
    run(budget, [&](Call& call) {
        aim(call, at, budget);
        with_modifiers(call, modifiers, [&] {
            turn_wheel(call, dy < 0 ? Wheel::Up : Wheel::Down, std::abs(dy), budget);
            turn_wheel(call, dx < 0 ? Wheel::Left : Wheel::Right, std::abs(dx), budget);
        });
    });
}

void DesktopInput::set_button(Button button, bool down, const Budget& budget) {
    if (down) {
        desktop_.require_window_manager();
    }
    run(budget, [&](Call& call) {
        aim(call, std::nullopt, budget);
        call.stream.set_button(button, down);
    });
}

Size DesktopInput::desktop_size(const Budget& budget) {
    const std::optional<Size> reported = desktop_.size();
    return reported && desktop_.acknowledging_session() != 0 ? *reported : measure_(budget);
}

Point DesktopInput::locate(const Budget& budget) {
    const auto at = desktop_.try_call(wire::desktop::LocatePointer{}, budget.at_most(DesktopLink::patience));
    if (const auto size = desktop_.size(); at && size) {
        desktop_.set_pointer({std::clamp(at->x, 0, size->width - 1), std::clamp(at->y, 0, size->height - 1)});
    }
    return desktop_.pointer().at;
}

// Waits for acknowledgements between key and pointer events, since two devices can otherwise reorder them.
void DesktopInput::with_modifiers(Call& call, const qmp::Chord& modifiers,
                                  const std::function<void()>& steps) {
    if (modifiers.empty()) {
        steps();
        return;
    }
    const std::vector<KeyMove> moves = presses(call.planner.plan_chord(modifiers));
    call.stream.move_keys(moves);
    call.stream.drain();
    steps();
    call.stream.drain();
    call.stream.move_keys(releases_of(moves));
}

// A USB tablet clicks at its own last position, so first move it to wherever a program has put the pointer.
void DesktopInput::aim(Call& call, std::optional<Point> at, const Budget& budget) {
    if (!at && desktop_.has_usb_tablet()) {
        at = locate(budget);
    }
    if (at) {
        call.stream.move_pointer(*at, desktop_size(budget));
    }
}

void DesktopInput::turn_wheel(Call& call, Wheel wheel, int notches, const Budget& budget) {
    if (notches == 0) {
        return;
    }
    const bool horizontal = wheel == Wheel::Left || wheel == Wheel::Right;
    call.stream.drain();
    desktop_.try_call(wire::desktop::PrepareWheel{horizontal}, budget.at_most(DesktopLink::patience));
    for (int i = 0; i < notches; ++i) {
        call.stream.turn(wheel);
    }
}

}  // namespace screenhost::machine
