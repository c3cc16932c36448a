#pragma once

#include "screens/actions/actions.hpp"

namespace screenhost::screens {

/// Carries out one action. input.cpp, windows.cpp, launch.cpp, elements.cpp and page.cpp define its parts.
struct ActionRunner {
    const ActionServices& services;
    const Pass& pass;
    Size space;
    const Action& action;
    /// The element that the action names, or null.
    const ListedElement* element;
    ActionResult& result;

    machine::Input& input = pass.machine().input();
    machine::Applications& applications = pass.machine().applications();
    HeldInput& held = pass.screen().held;
    const Budget& budget = pass.budget();
    /// The middle of the element that a pointer action aims at, in desktop pixels.
    std::optional<Point> target;

    /// Sets `target`. For a guarded action, throws if the pixels near the target differ from `planned_on`.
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

    /// Runs the rest of an action that has already had an effect. Turns any error into OUTCOME_UNKNOWN.
    static void after_first_effect(const std::function<void()>& rest);
    /// Polls until `done` returns true. Returns false if that does not happen within `limit`.
    bool await(Millis limit, const std::function<bool()>& done) const;

    Mask secrets() const { return services.secrets.of(pass.screen().id()); }
    std::vector<wire::Window> windows() const { return applications.windows(budget); }
    /// Converts a point to desktop pixels. Without a point, returns `target`.
    std::optional<Point> on_desktop(const std::optional<Point>& point) const;
    void report_cursor(const std::optional<Point>& at) const;
    /// Returns the middle of the element's visible part. Throws ELEMENT_GONE or ELEMENT_NOT_VISIBLE.
    Point locate_element() const;
    /// Gives a window the keyboard focus. Returns false if the window has not got it after a short wait.
    bool focus_window(std::uint32_t id) const;
    void report_window(std::uint32_t id) const;
    /// Throws INVALID_ARGUMENT unless `wanted` identifies an application.
    wire::App find_app(const std::string& wanted) const;
    /// Whether the application's last launch has opened no window yet, but still may.
    bool is_still_starting(const wire::App& app) const;
};

}  // namespace screenhost::screens
