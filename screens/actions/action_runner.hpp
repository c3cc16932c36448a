#pragma once

#include "screens/actions/actions.hpp"

namespace screenhost::screens {

/// Carries out one action. Its parts are in the files perform_*.cpp.
struct ActionRunner {
    const ActionServices& services;
    const Pass& pass;
    Size space;
    const Action& action;
    /// The one that the action names.
    const ListedElement* element;
    ActionResult& result;

    machine::Input& input = pass.machine().input();
    machine::Applications& applications = pass.machine().applications();
    HeldInput& held = pass.screen().held;
    const Budget& budget = pass.budget();
    /// Where a pointer action's element is, in desktop pixels.
    std::optional<Point> target;

    /// Finds `target`, and does what a guard asks for. Changes nothing.
    void aim(const display::FramePtr& planned_on);
    void pause(Millis time) const;

    void operator()(const action::Click& click) const;
    void operator()(const action::Move& move) const;
    void operator()(const action::SetButton& set) const;
    void operator()(action::Drag drag) const;
    void operator()(const action::Scroll& scroll) const;
    void operator()(const action::Type& type) const;
    void operator()(const action::Press& press) const;
    void operator()(const action::SetKeys& set) const;
    void operator()(const action::Wait& wait) const { pause(wait.time); }
    void operator()(const action::Settle& settle) const {
        services.screenshots.capture(pass, settle.options);
    }
    void operator()(const action::CursorPosition& /*position*/) const { report_cursor({}); }
    void operator()(action::Look look) const;
    void operator()(const action::Arrange& arrange) const;
    void operator()(const action::Launch& launch) const;
    void operator()(const action::OnElement& on) const;
    void operator()(const action::OnPage& on) const;

    /// For what follows an action's first events: from then on, a failure has an unknown outcome.
    static void after_first_effect(const std::function<void()>& rest);
    /// Asks until `done`, or for that long. False if it never was.
    bool await(Millis limit, const std::function<bool()>& done) const;

    std::optional<Point> on_desktop(const std::optional<Point>& point) const;
    void report_cursor(const std::optional<Point>& at) const;
    /// Throws ELEMENT_GONE or ELEMENT_NOT_VISIBLE.
    Point locate_element() const;
    /// Returns once it has the keyboard, or after a while. False if it has not.
    bool focus_window(std::uint32_t id) const;
    void report_window(std::uint32_t id) const;
    /// Throws INVALID_ARGUMENT.
    wire::App find_app(const std::string& wanted) const;
};

}  // namespace screenhost::screens
