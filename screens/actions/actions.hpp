#pragma once

#include <variant>

#include "screens/actions/expectation.hpp"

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
    /// Unless it is to an element.
    std::optional<Point> to;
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
    /// The name of one, in place of the text.
    std::optional<std::string> secret;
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

struct Arrange {
    std::uint32_t window = 0;
    wire::ArrangeWindow::Verb verb = wire::ArrangeWindow::Verb::Focus;
    /// For Place. What is left out stays as it is.
    std::optional<int> x;
    std::optional<int> y;
    std::optional<int> width;
    std::optional<int> height;
};

struct Launch {
    /// Its id, its name, or a part of either.
    std::string app;
    /// Raises a window that it has, and starts it only if there is none.
    bool reuse = false;
};

struct OnElement {
    enum class Verb { SetValue, Invoke, Select, Check, Uncheck, Expand, Collapse, ScrollTo };
    Verb verb = Verb::Invoke;
    /// The value, the action or the option.
    std::string text;
};

struct OnPage {
    machine::PageStep step;
    qmp::Chord keys;
    std::string query;
    std::optional<std::string> tab;
    bool relaunch = false;
    bool read_after = true;
};

}  // namespace action

struct Action {
    /// The caller's name for it.
    std::string type;
    /// How errors name it, such as "actions[2]."; empty for a call of one action.
    std::string field;
    std::variant<action::Click, action::Move, action::SetButton, action::Drag, action::Scroll, action::Type,
                 action::Press, action::SetKeys, action::Wait, action::Settle, action::CursorPosition,
                 action::Look, action::Arrange, action::Launch, action::OnElement, action::OnPage>
        what;
    /// For OnElement, and for a pointer action in place of its point.
    std::optional<int> element;
    /// Refuses a pointer action if the pixels round its target are no longer those of the batch's screenshot.
    bool guard = false;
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
    std::optional<TreeOptions> tree;
    std::optional<Expectation> expect;
    /// The space need not be the screenshot's.
    bool own_space = false;
};

enum class ActionStatus { NotExecuted, Ok, Failed };

constexpr auto names_of(ActionStatus /*tag*/) {
    return make_names("not_executed", "ok", "failed");
}

struct PageReport {
    bool ready = false;
    std::vector<machine::Tab> tabs;
    std::optional<machine::Tab> tab;
    std::optional<machine::PageText> text;
    std::optional<bool> navigated;
    std::optional<std::string> note;
};

struct ActionResult {
    std::string type;
    ActionStatus status = ActionStatus::NotExecuted;
    std::optional<Error> error;
    Millis duration{0};
    std::optional<std::size_t> typed_chars;
    std::optional<Point> cursor;
    std::optional<bool> screen_changed;
    std::optional<Shot> screenshot;
    std::optional<int> element;
    /// The element, as it was read back afterwards.
    std::optional<wire::Node> afterwards;
    /// It was read back before the application had handled the keys for it.
    bool input_pending = false;
    std::optional<std::string> invoked;
    std::optional<std::string> app;
    std::optional<wire::Window> window;
    std::optional<PageReport> page;
};

struct BatchResult {
    std::vector<ActionResult> results;
    /// Of the action that failed.
    std::optional<Code> failure;
    std::optional<Shot> screenshot;
    bool screenshot_unchanged = false;
    /// The application was waited for, and had not handled the input.
    bool input_pending = false;
    Size space;
    std::optional<Outline> tree;
    std::optional<Verdict> expectation;
};

/// What a batch works with.
struct ActionServices {
    const Context& context;
    Screenshots& screenshots;
    const DesktopReader& desktop_reader;
    const Secrets& secrets;
};

/// What a batch allows a launch to wait for its window. It waits for longer if the call has the time.
constexpr Millis launch_patience = 10s;

/// Whether it can change the desktop.
bool is_input(const Action& action);

/// Throws unless every point is in the space, and the images and time fit in one call.
/// Returns the time that should be left when the batch starts.
Millis check_batch(const Batch& batch, Size space);

/// Waits for the call's turn, refuses a stale screenshot, and runs the actions until one fails.
/// It throws only if no input has been sent.
BatchResult run_batch(const ActionServices& services, Pass& pass, const Batch& batch);

}  // namespace screenhost::screens
