#include <cmath>

#include <fmt/format.h>

#include "screens/actions/actions.hpp"
#include "screens/actions/coordinates.hpp"

namespace screenhost::screens {
namespace {

constexpr Millis batch_time_limit = 28s;

// Roughly how long each kind of work takes on a guest that is not busy.
constexpr Millis per_event = 3ms;
constexpr Millis per_drag_point = 20ms;
constexpr Millis per_image = 100ms;
constexpr Millis per_request = 200ms;
constexpr Millis per_tree = 3s;

/// Checks each action that it visits, and adds up the time and the images that the batch needs.
struct Checker {
    Size space;
    std::string field;
    /// The total of the pauses that the caller asked for, and of the waits that have a limit.
    Millis waiting{0};
    /// The estimated time for input, which a busy guest can exceed.
    Millis working{0};
    int images = 0;

    void point(const std::optional<Point>& at) {
        if (at) {
            check_inside(*at, space, field + (at->x < 0 || at->x >= space.width ? "x" : "y"));
        }
        working += per_event;
    }

    void operator()(const action::Click& click) { point(click.at); }
    void operator()(const action::SetButton& button) { point(button.at); }
    void operator()(const action::SetKeys& /*keys*/) { working += per_event; }
    void operator()(const action::CursorPosition& /*position*/) {}
    void operator()(const action::Wait& wait) { waiting += wait.time; }
    void operator()(const action::Settle& settle) { waiting += settle.options.max; }

    void operator()(const action::Arrange& /*arrange*/) { working += per_request; }
    void operator()(const action::OnElement& on) {
        working += per_request + per_event * std::ssize(on.text) / 2;
    }
    void operator()(const action::OnPage& /*on*/) { working += per_request; }
    void operator()(const action::Launch& /*launch*/) { waiting += launch_patience; }

    void operator()(const action::Move& move) {
        point(move.to);
        waiting += move.dwell;
    }

    void operator()(const action::Drag& drag) {
        for (std::size_t i = 0; i < drag.path.size(); ++i) {
            check_inside(drag.path[i], space, fmt::format("{}path[{}]", field, i));
            working += per_drag_point;
        }
    }

    void operator()(const action::Scroll& scroll) {
        point(scroll.at);
        working += per_event * (std::abs(scroll.dx) + std::abs(scroll.dy));
    }

    void operator()(const action::Type& type) {
        const auto keys = type.paste ? 1 : std::ssize(type.text);
        working += per_event * keys;
        waiting += type.delay * keys;
    }

    void operator()(const action::Press& press) {
        working += per_event * press.repeat;
        waiting += press.hold * press.repeat;
    }

    void operator()(const action::Look& look) {
        if (look.options.region) {
            check_inside(*look.options.region, space, field + "region");
        }
        waiting += per_image + (look.options.settle ? look.options.settle->max : 0ms);
        ++images;
    }
};

}  // namespace

bool is_input(const Action& action) {
    if (const auto* page = std::get_if<action::OnPage>(&action.what)) {
        return page->step.op != machine::PageOp::Read &&
               (page->step.op != machine::PageOp::Prepare || page->relaunch);
    }
    return !std::holds_alternative<action::Wait>(action.what) &&
           !std::holds_alternative<action::Settle>(action.what) &&
           !std::holds_alternative<action::CursorPosition>(action.what) &&
           !std::holds_alternative<action::Look>(action.what);
}

Millis check_batch(const Batch& batch, Size space) {
    Checker checker{space};
    for (std::size_t i = 0; i < batch.actions.size(); ++i) {
        checker.field = batch.actions[i].field;
        try {
            std::visit(checker, batch.actions[i].what);
        } catch (const Error& error) {
            throw error.with("action_index", static_cast<std::int64_t>(i));
        }
    }
    checker.waiting += batch.gap * (std::ssize(batch.actions) - 1);
    checker.waiting += batch.tree ? batch.tree->budget.value_or(per_tree) : 0ms;
    checker.waiting += batch.expect ? batch.expect->timeout : 0ms;
    if (batch.after != AfterShot::None) {
        checker(action::Look{batch.after_options});
    }
    if (checker.images > max_images) {
        throw invalid("actions", Problem::TooLong,
                      fmt::format("A reply holds at most {} images, and this one would have {}.", max_images,
                                  checker.images));
    }
    const Millis expected = checker.waiting + checker.working;
    if (expected > batch_time_limit) {
        throw Error(
            Code::BatchTooLong,
            fmt::format("These actions could take {:.1f} s, and a call must fit in 28 s. Split them over "
                        "several calls.",
                        static_cast<double>(expected.count()) / 1000))
            .with("estimated_ms", expected.count())
            .with("limit_ms", batch_time_limit.count());
    }
    // Triple the work for a busy guest: better to refuse a long-queued call than to cut it off midway.
    return std::min(batch_time_limit, checker.waiting + 3 * checker.working + 1s);
}

}  // namespace screenhost::screens
