#pragma once

#include <variant>

#include "screens/camera.hpp"

namespace screenhost::screens {

// Points are in the batch's space.
namespace action {

struct Click {
    std::optional<Point> at;
    machine::Button button = machine::Button::Left;
    int count = 1;
    qmp::Chord modifiers;
};

struct Move {
    Point to;
    Millis dwell{0};
};

struct SetButton {
    std::optional<Point> at;
    machine::Button button = machine::Button::Left;
    bool down = false;
};

struct Drag {
    std::vector<Point> path;
    machine::Button button = machine::Button::Left;
    qmp::Chord modifiers;
};

struct Scroll {
    std::optional<Point> at;
    /// Notches.
    int dx = 0;
    int dy = 0;
    qmp::Chord modifiers;
};

struct Type {
    std::u32string text;
    bool enter = false;
    Millis delay{0};
    bool paste = false;
};

struct Press {
    qmp::Chord keys;
    int repeat = 1;
    Millis hold{0};
};

struct SetKeys {
    qmp::Chord keys;
    bool down = false;
};

struct Wait {
    Millis time{0};
};

struct Settle {
    SettleOptions options;
};

struct CursorPosition {};

struct Look {
    ShotOptions options;
};

}  // namespace action

struct Action {
    /// The caller's name for it.
    std::string type;
    /// How errors name it, such as "actions[2]."; empty for a call of one action.
    std::string field;
    std::variant<action::Click, action::Move, action::SetButton, action::Drag, action::Scroll, action::Type,
                 action::Press, action::SetKeys, action::Wait, action::Settle, action::CursorPosition,
                 action::Look>
        what;
};

enum class AfterShot { None, After, IfChanged };

constexpr auto names_of(AfterShot /*tag*/) {
    return make_names("none", "after", "if_changed");
}

constexpr std::size_t max_actions = 20;
constexpr int max_images = 4;

struct Batch {
    std::vector<Action> actions;
    std::optional<Size> space;
    std::optional<std::string> screenshot_id;
    AfterShot after = AfterShot::None;
    ShotOptions after_options{.settle = SettleOptions()};
    Millis gap = 100ms;
};

enum class ActionStatus { NotExecuted, Ok, Failed };

constexpr auto names_of(ActionStatus /*tag*/) {
    return make_names("not_executed", "ok", "failed");
}

struct ActionResult {
    std::string type;
    ActionStatus status = ActionStatus::NotExecuted;
    std::optional<Error> error;
    Millis duration{0};
    std::optional<std::size_t> typed_chars;
    std::optional<Point> cursor;
    std::optional<bool> screen_changed;
    std::optional<Shot> screenshot;
};

struct BatchResult {
    std::vector<ActionResult> results;
    /// Of the action that failed.
    std::optional<Code> failure;
    std::optional<Shot> screenshot;
    bool screenshot_unchanged = false;
    Size space;
};

/// Whether it sends keys or pointer events.
bool is_input(const Action& action);

/// Throws unless every point is in the space, and the images and time fit in one call.
/// Returns the time that should be left when the batch starts.
Millis check_batch(const Batch& batch, Size space);

/// Waits for the call's turn, refuses a stale screenshot, and runs the actions until one fails.
/// It throws only if no input has been sent.
BatchResult run_batch(const Context& context, Camera& camera, Pass& pass, const Batch& batch);

}  // namespace screenhost::screens
