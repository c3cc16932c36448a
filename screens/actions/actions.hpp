#pragma once

#include <variant>

#include "screens/actions/expectation.hpp"

namespace screenhost::screens {

// All points are in the batch's coordinate space.
namespace action {

struct Click {
    std::optional<Point> at;
    machine::Button button = machine::Button::Left;
    int count = 1;
    qmp::Chord modifiers;
};

struct Move {
    /// The point is missing when the action names an element.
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
    /// `dx` and `dy` count wheel notches.
    int dx = 0;
    int dy = 0;
    qmp::Chord modifiers;
};

struct Type {
    std::u32string text;
    bool enter = false;
    Millis delay{0};
    bool paste = false;
    /// If a secret is named, its value is typed in place of `text`.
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
    /// The new position and size, for the verb Place only. An unset value is left unchanged.
    std::optional<int> x;
    std::optional<int> y;
    std::optional<int> width;
    std::optional<int> height;
};

struct Launch {
    /// The application's id or name, or a part of either.
    std::string app;
    /// If the application already has a window, that window is raised and nothing is started.
    bool reuse = false;
};

struct OnElement {
    enum class Verb { SetValue, Invoke, Select, Check, Uncheck, Expand, Collapse, ScrollTo };
    Verb verb = Verb::Invoke;
    /// The value for SetValue, the name of the element's action for Invoke, or the option for Select.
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
    /// The action's name as the caller wrote it.
    std::string type;
    /// The prefix for field names in error messages, such as "actions[2].". Empty for a single action.
    std::string field;
    std::variant<action::Click, action::Move, action::SetButton, action::Drag, action::Scroll, action::Type,
                 action::Press, action::SetKeys, action::Wait, action::Settle, action::CursorPosition,
                 action::Look, action::Arrange, action::Launch, action::OnElement, action::OnPage>
        what;
    /// The element that OnElement acts on, or that a pointer action aims at in place of a point.
    std::optional<int> element;
    /// If set, the action is refused if the pixels near its target differ from the batch's screenshot.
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
    /// If set, `space` applies even where it differs from the named screenshot's size.
    bool own_space = false;
    /// Asks for the window that each input goes to, and for BatchResult::windows.
    bool notes_windows = false;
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
    /// The element's state, read again after the action.
    std::optional<wire::Node> afterwards;
    /// The element was read back before the application had handled the keys that were typed into it.
    bool input_pending = false;
    std::optional<std::string> invoked;
    std::optional<std::string> app;
    std::optional<wire::Window> window;
    std::optional<PageReport> page;
};

struct WindowChanges {
    std::optional<wire::Window> active;
    std::vector<wire::Window> opened;
};

struct BatchResult {
    std::vector<ActionResult> results;
    /// The error code of the action that failed.
    std::optional<Code> failure;
    std::optional<Shot> screenshot;
    bool screenshot_unchanged = false;
    /// The application had still not handled the input when the wait for it ended.
    bool input_pending = false;
    Size space;
    std::optional<Outline> tree;
    std::optional<Verdict> expectation;
    std::optional<WindowChanges> windows;
};

struct ActionServices {
    const Context& context;
    Screenshots& screenshots;
    const DesktopReader& desktop_reader;
    const Secrets& secrets;
};

/// The time that check_batch() estimates for a launch. The launch waits longer if the call has time left.
constexpr Millis launch_patience = 10s;

/// Returns whether the action can change the desktop.
bool is_input(const Action& action);

/// Throws unless every point is inside `space`, and the batch's images and duration fit in one call. Returns
/// how much time the call must have left when the batch starts.
Millis check_batch(const Batch& batch, Size space);

/// Waits for the call's turn, refuses a stale screenshot, and runs the actions until one fails.
/// It throws only if no input has been sent.
BatchResult run_batch(const ActionServices& services, Pass& pass, const Batch& batch);

}  // namespace screenhost::screens
