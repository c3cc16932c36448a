#include <fmt/format.h>

#include "common/text.hpp"
#include "screens/actions/action_runner.hpp"
#include "screens/actions/pending_input.hpp"
#include "screens/reading/search.hpp"

namespace screenhost::screens {
namespace {

using wire::Node;
using wire::Trait;
using ElementVerb = wire::ActOnElement::Verb;

/// An application has this long to show the effect of an action on an element.
constexpr Millis read_back_patience = 5s;

/// Carries out one action on one element, through the accessibility interface.
class ElementAction {
public:
    explicit ElementAction(const ActionRunner& runner)
        : runner_(runner), name_(fmt::format("e{}", runner.action.element.value())) {}

    std::vector<Node> inspect(bool descendants = false) const {
        std::vector<Node> nodes =
            runner_.applications.inspect(runner_.element->handle, descendants, runner_.budget);
        if (nodes.empty()) {
            throw refusal(Code::ElementGone, "has gone from its application. Read the tree again.");
        }
        return nodes;
    }

    Error refusal(Code code, const std::string& complaint) const {
        return Error(code, name_ + " " + complaint).with("element", name_);
    }

    void perform(const action::OnElement& on) const {
        using enum action::OnElement::Verb;
        // This action bypasses the input queue, so first let the application read earlier keystrokes.
        require_input_handled(runner_.pass);
        const std::vector<Node> nodes = inspect(on.verb == Select);
        const Node& node = nodes.front();
        if (node.is(Trait::Disabled) && on.verb != ScrollTo) {
            throw invalid_use("is disabled.");
        }
        switch (on.verb) {
            case SetValue:
                return set_value(node, on.text);
            case Invoke:
                return invoke(node, on.text);
            case Select:
                return select(nodes, on.text);
            case Check:
            case Uncheck:
                return check(node, on.verb == Check);
            case Expand:
            case Collapse:
                return expand(node, on.verb == Expand);
            case ScrollTo:
                return ensure(node, ElementVerb::ScrollTo, "",
                              [](const Node& now) { return !now.is(Trait::Offscreen); });
        }
    }

private:
    Error invalid_use(const std::string& complaint, const char* field = "element") const {
        return invalid(runner_.action.field + field, Problem::Conflict, name_ + " " + complaint);
    }

    bool act(const Node& node, ElementVerb verb, const std::string& text = "") const {
        runner_.pass.check();
        return runner_.applications.act(node, verb, text, runner_.budget);
    }

    void read_back(const std::function<bool(const Node&)>& reached) const {
        std::optional<Node>& afterwards = runner_.result.afterwards;
        ActionRunner::after_first_effect([&] {
            runner_.await(read_back_patience, [&] {
                // The element may be gone, if the action has closed its window.
                const std::vector<Node> now =
                    runner_.applications.inspect(runner_.element->handle, false, runner_.budget);
                afterwards = now.empty() ? std::nullopt : std::optional(now.front());
                return !afterwards || reached(*afterwards);
            });
            runner_.pass.check();
        });
        if (afterwards && afterwards->value) {
            afterwards->value = masked(*afterwards->value, runner_.secrets());
        }
    }

    /// Applies the verb unless the wanted state is already `reached`, and reads the element back.
    void ensure(const Node& node, ElementVerb verb, const std::string& text,
                const std::function<bool(const Node&)>& reached) const {
        if (!reached(node) && !act(node, verb, text)) {
            throw invalid_use(fmt::format("is a {} that does not take '{}'. Use the pointer or the keyboard.",
                                          node.role, runner_.action.type));
        }
        read_back(reached);
    }

    void set_value(const Node& node, const std::string& value) const {
        if (node.is(Trait::Numeric)) {
            char* end = nullptr;
            const double number = std::strtod(value.c_str(), &end);
            if (value.empty() || *end != '\0' || !std::isfinite(number)) {
                throw invalid_use("takes a number.", "value");
            }
            return ensure(node, ElementVerb::SetNumber, value, [&](const Node& now) {
                return now.value &&
                       (now.value != node.value || std::strtod(now.value->c_str(), nullptr) == number);
            });
        }
        if (!node.is(Trait::Editable) || node.is(Trait::ReadOnly)) {
            throw invalid_use(fmt::format("is a {} that takes no text.", node.role));
        }
        if (!act(node, ElementVerb::SetText, value)) {
            type_over(node, value);
        }
        read_back(
            [&](const Node& now) { return !now.value || now.value == clip(value, wire::max_value_length); });
    }

    /// Replaces a field's text with the keyboard, since Chromium's fields take no text through accessibility.
    void type_over(const Node& node, const std::string& value) const {
        const bool has_tab = value.find('\t') != std::string::npos;
        if (!node.is(Trait::MultiLine) && value.find_first_of("\r\n") != std::string::npos) {
            throw invalid_use("takes a single line.", "value");
        }
        if (!runner_.focus_window(runner_.element->window) || !act(node, ElementVerb::Focus) ||
            !runner_.await(catch_up_patience, [&] { return inspect().front().is(Trait::Focused); })) {
            throw invalid_use("did not take the keyboard, so nothing was typed. Click it, and use 'type'.")
                .midway();
        }
        ActionRunner::after_first_effect([&] {
            machine::Input& input = runner_.input;
            std::size_t typed = 0;
            input.tap(qmp::parse_chord("ctrl+a"), runner_.budget);
            if (value.empty()) {
                input.tap(qmp::parse_chord("BackSpace"), runner_.budget);
            } else if (has_tab) {
                // Paste the text, since typing a Tab would move on to the next field.
                input.paste(value, runner_.budget);
            } else {
                input.type(to_utf32(value), 0ms, typed, runner_.budget);
            }
            runner_.result.input_pending = !await_input_handled(runner_.pass);
        });
    }

    void invoke(const Node& node, const std::string& wanted) const {
        const auto found = std::ranges::find_if(
            node.actions, [&](const std::string& name) { return wanted.empty() || same_text(name, wanted); });
        if (found == node.actions.end() || !act(node, ElementVerb::Invoke, *found)) {
            throw invalid_use(node.actions.empty()
                                  ? "has no actions. Click it."
                                  : fmt::format("takes only: {}.", fmt::join(node.actions, ", ")),
                              "action");
        }
        runner_.result.invoked = *found;
    }

    void select(std::vector<Node> options, const std::string& wanted) const {
        const Node node = options.front();
        // Windows lists a combo box's options only while the box is open.
        if (options.size() == 1 && node.is(Trait::Collapsed) && act(node, ElementVerb::Expand)) {
            ActionRunner::after_first_effect([&] {
                runner_.await(read_back_patience, [&] { return (options = inspect(true)).size() > 1; });
            });
        }
        options.erase(options.begin());
        std::erase_if(
            options, [](const Node& option) { return !option.is(Trait::Actionable) || option.name.empty(); });
        const std::array<std::function<bool(const Node&)>, 3> tests{
            [&](const Node& option) { return option.name == wanted; },
            [&](const Node& option) { return same_text(option.name, wanted); },
            [&](const Node& option) { return mentions(option.name, wanted); }};
        for (const auto& test : tests) {
            if (const auto option = std::ranges::find_if(options, test); option != options.end()) {
                if (!act(node, ElementVerb::Choose, option->handle)) {
                    throw invalid_use("did not take that option. Click it, and then the option.", "option");
                }
                return read_back(
                    [&](const Node& now) { return now.value.value_or(option->name) == option->name; });
            }
        }
        std::string names;
        for (const Node& option : options) {
            names += (names.empty() ? "" : ", ") + option.name;
        }
        throw invalid_use(names.empty() ? "has no options."
                                        : "has no such option. It has: " + masked(names, runner_.secrets()),
                          "option");
    }

    void check(const Node& node, bool wanted) const {
        const bool radio = node.role.starts_with("radio");
        if (!radio && !node.role.starts_with("check") && node.role != "toggle button" &&
            node.role != "switch" && std::ranges::count(node.actions, "toggle") == 0) {
            throw invalid_use(fmt::format("is a {}, which cannot be checked.", node.role));
        }
        if (radio && !wanted && node.is(Trait::Checked)) {
            throw invalid_use("is a radio button. Check another one.");
        }
        ensure(node, ElementVerb::Toggle, "", [&](const Node& now) { return is_on(now) == wanted; });
    }

    void expand(const Node& node, bool wanted) const {
        if (!node.is(Trait::Expanded) && !node.is(Trait::Collapsed) && node.role != "menu" &&
            node.role != "combo box") {
            throw invalid_use(fmt::format("is a {}, which does not open.", node.role));
        }
        ensure(node, wanted ? ElementVerb::Expand : ElementVerb::Collapse, "",
               [&](const Node& now) { return is_open(now) == wanted; });
    }

    const ActionRunner& runner_;
    const std::string name_;
};

}  // namespace

Point ActionRunner::locate_element() const {
    const ElementAction on_element(*this);
    const Node node = on_element.inspect().front();
    const std::vector<wire::Window> open = windows();
    const Size desktop = input.desktop_size(budget);
    Rect seen = node.box.value_or(Rect()).within(all_of(desktop));
    // Menus can extend beyond their window, and lie over all other windows.
    const bool in_window = !node.role.ends_with("menu item") && node.role != "menu";
    for (const wire::Window& window : open) {
        seen = in_window && window.id == element->window ? seen.within(window.box) : seen;
    }
    if (seen.empty() || node.is(Trait::Offscreen)) {
        throw on_element.refusal(Code::ElementNotVisible,
                                 "is out of sight. Use 'invoke' on it, or 'scroll_to' first.");
    }
    if (const std::optional<wire::Window> front = window_at(open, seen.middle());
        in_window && front && front->id != element->window) {
        throw on_element.refusal(Code::ElementNotVisible,
                                 fmt::format("is behind the window {}. Use 'focus' on {} first.",
                                             window_name(front->id), window_name(element->window)));
    }
    return seen.middle();
}

void ActionRunner::operator()(const action::OnElement& on) const {
    ElementAction(*this).perform(on);
}

}  // namespace screenhost::screens
