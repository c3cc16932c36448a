#pragma once

#include <algorithm>

#include "common/budget.hpp"
#include "common/names.hpp"
#include "guest/wire/tree.hpp"

namespace screenhost::wire {

constexpr auto names_of(WindowState /*tag*/) {
    return make_names("normal", "maximized", "minimized", "fullscreen");
}

/// Names only the traits that the API reports as an element's states.
constexpr auto names_of(Trait /*tag*/) {
    return make_names("disabled", "focused", "checked", "selected", "pressed", "expanded", "collapsed",
                      "mixed", "editable", "read_only", "required", "invalid", "modal");
}

constexpr auto names_of(Cut /*tag*/) {
    return make_names("none", "timeout", "element_cap", "row_cap", "app_unresponsive", "size_cap",
                      "input_pending");
}

}  // namespace screenhost::wire

namespace screenhost::machine {

/// Whether `window` is an application's, and has opened since `before` was listed.
inline bool is_new(const wire::Window& window, const std::vector<wire::Window>& before) {
    // Compare the pid too, since X11 reuses a closed window's id for the next program.
    return window.ordinary && std::ranges::none_of(before, [&](const wire::Window& old) {
               return old.id == window.id && old.pid == window.pid;
           });
}

/// A desktop's windows, applications and accessibility trees. Boxes are in desktop pixels. Results are
/// clamped to the limits in guest/wire/, whatever the guest has sent. Thread-safe.
class Applications {
public:
    virtual ~Applications() = default;

    virtual std::vector<wire::Window> windows(const Budget& budget) = 0;
    /// The same, but costs nothing while the guest has reported no change. A report can be a moment late.
    virtual std::vector<wire::Window> reported_windows(const Budget& budget) { return windows(budget); }
    virtual void arrange(const wire::ArrangeWindow& request, const Budget& budget) = 0;
    virtual std::vector<wire::App> apps(const Budget& budget) = 0;
    virtual void launch(const wire::LaunchApp& request, const Budget& budget) = 0;
    /// Returns the state of the application's last launch, or nothing if the guest's OS cannot report it.
    virtual std::optional<wire::LaunchState> follow_launch(const std::string& app, const Budget& budget) = 0;

    virtual wire::Tree read_tree(const wire::ReadTree& request, const Budget& budget) = 0;
    /// Returns the element and, if asked, its descendants. The list is empty if the element has gone.
    virtual std::vector<wire::Node> inspect(const std::string& handle, bool descendants,
                                            const Budget& budget) = 0;
    /// Returns false if the element does not support the verb. Call inspect() just before, to make sure that
    /// the application answers.
    virtual bool act(const wire::Node& element, wire::ActOnElement::Verb verb, const std::string& text,
                     const Budget& budget) = 0;
};

}  // namespace screenhost::machine
