#include "common/text.hpp"
#include "display/change.hpp"
#include "screens/actions/action_runner.hpp"
#include "screens/actions/coordinates.hpp"

namespace screenhost::screens {
namespace {

/// A guard compares the pixels within this distance of its target. Scaled up on desktops over 1080 high.
constexpr int guard_reach = 48;

/// Lists the points that an action aims at, in its space. An empty entry means its element, or the pointer.
struct AimsOf {
    using Aims = std::vector<std::optional<Point>>;
    Aims operator()(const action::Click& click) const { return {click.at}; }
    Aims operator()(const action::Move& move) const { return {move.to}; }
    Aims operator()(const action::SetButton& set) const { return {set.at}; }
    Aims operator()(const action::Scroll& scroll) const { return {scroll.at}; }
    Aims operator()(const action::Drag& drag) const { return {drag.path.front(), drag.path.back()}; }
    Aims operator()(const auto& /*other*/) const { return {}; }
};

}  // namespace

void ActionRunner::aim(const display::FramePtr& planned_on) {
    const AimsOf::Aims aims = std::visit(AimsOf(), action.what);
    if (element != nullptr && !aims.empty()) {
        target = locate_element();
    }
    if (!action.guard) {
        return;
    }
    if (!planned_on) {
        throw stale(
            "That screenshot is too old for a guard to compare with, so nothing was done. Take a new "
            "screenshot.");
    }
    const display::FramePtr now = services.screenshots.capture(pass).frame;
    const int reach = std::max(guard_reach, guard_reach * now->size.height / 1080);
    for (const std::optional<Point>& point : aims) {
        const Point at = point || target ? on_desktop(point).value() : input.locate(budget);
        const Rect area =
            Rect{at.x - reach, at.y - reach, at.x + reach, at.y + reach}.within(all_of(now->size));
        if (now->size != planned_on->size || display::visibly_differs(*planned_on, *now, area)) {
            throw stale(
                "The desktop has changed round the target since that screenshot, so nothing was done. Take a "
                "new screenshot.")
                .with("pixels_changed", true);
        }
    }
}

std::optional<Point> ActionRunner::on_desktop(const std::optional<Point>& point) const {
    return point ? std::optional(rescale(*point, space, input.desktop_size(budget))) : target;
}

void ActionRunner::pause(Millis time) const {
    if (time > 0ms && !budget.pause(time)) {
        pass.check();
        throw unavailable("The call ran out of time.");
    }
}

bool ActionRunner::await(Millis limit, const std::function<bool()>& done) const {
    const Budget patience = budget.at_most(std::min(limit, budget.left() - 1s));
    // Poll less and less often, since each poll slows down an emulated guest that is busy with the action.
    for (Millis interval = 10ms; !done(); interval = std::min<Millis>(interval * 3 / 2, 200ms)) {
        if (!patience.pause(interval)) {
            pass.check();
            return false;
        }
    }
    return true;
}

void ActionRunner::report_cursor(const std::optional<Point>& at) const {
    result.cursor =
        at ? *at : rescale(target ? *target : input.locate(budget), input.desktop_size(budget), space);
}

void ActionRunner::after_first_effect(const std::function<void()>& rest) {
    try {
        rest();
    } catch (const Error& error) {
        throw Error(Code::OutcomeUnknown, std::string("The action was cut short. ") + error.what());
    }
}

void ActionRunner::operator()(const action::Click& click) const {
    report_cursor(click.at);
    input.click(on_desktop(click.at), click.button, click.count, click.modifiers, budget);
}

void ActionRunner::operator()(const action::Move& move) const {
    report_cursor(move.to);
    input.move(on_desktop(move.to).value(), budget);
    after_first_effect([&] { pause(move.dwell); });
}

void ActionRunner::operator()(const action::SetButton& set) const {
    report_cursor(set.at);
    if (const std::optional<Point> at = on_desktop(set.at)) {
        input.move(*at, budget);
    }
    after_first_effect(
        [&] { held.set_button(input, set.button, set.down, services.context.steady.now(), budget); });
}

void ActionRunner::operator()(action::Drag drag) const {
    report_cursor(drag.path.back());
    for (Point& point : drag.path) {
        point = on_desktop(point).value();
    }
    input.drag(drag.path, drag.button, drag.modifiers, budget);
}

void ActionRunner::operator()(const action::Scroll& scroll) const {
    report_cursor(scroll.at);
    input.scroll(on_desktop(scroll.at), scroll.dx, scroll.dy, scroll.modifiers, budget);
}

void ActionRunner::operator()(const action::Type& type) const {
    if (type.secret) {
        services.secrets.require(pass.screen().id(), *type.secret, action.field + "secret");
        std::size_t untold = 0;
        input.type(to_utf32(services.secrets.hand_to(pass.screen(), type.secret)[*type.secret]), type.delay,
                   untold, budget);
    } else if (type.paste) {
        result.typed_chars = 0;
        // A person's paste gets a short timeout, since their other input is queued behind it.
        input.paste(to_utf8(type.text), pass.caller().is_person() ? budget.at_most(4s) : budget);
        result.typed_chars = type.text.size();
    } else {
        input.type(type.text, type.delay, result.typed_chars.emplace(0), budget);
    }
    if (type.enter) {
        after_first_effect([&] { input.tap(qmp::parse_chord("enter"), budget); });
    }
}

void ActionRunner::operator()(const action::Press& press) const {
    const auto once = [&] {
        if (press.hold == 0ms) {
            return input.tap(press.keys, budget);
        }
        input.set_keys(press.keys, true, budget);
        after_first_effect([&] {
            pause(press.hold);
            input.set_keys(press.keys, false, budget);
        });
    };
    once();
    for (int i = 1; i < press.repeat; ++i) {
        after_first_effect(once);
    }
}

void ActionRunner::operator()(const action::SetKeys& set) const {
    held.set_keys(input, set.keys, set.down, services.context.steady.now(), budget);
}

void ActionRunner::operator()(action::Look look) const {
    look.options.space = space;
    result.screenshot = services.screenshots.take(pass, look.options);
}

}  // namespace screenhost::screens
