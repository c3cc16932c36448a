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

/// For an application to show what it has been told.
constexpr Millis read_back_patience = 5s;

/// One action on one element.
class ElementWork {
public:
    explicit ElementWork(const ActionRunner& performer)
        : performer_(performer), name_(fmt::format("e{}", performer.action.element.value())) {}

    std::vector<Node> inspect(bool descendants = false) const {
        std::vector<Node> nodes =
            performer_.applications.inspect(performer_.element->handle, descendants, performer_.budget);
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
        // This goes to the application directly, and would overtake keys that it has yet to read.
        require_input_handled(performer_.pass);
        const std::vector<Node> nodes = inspect(on.verb == Select);
        const Node& node = nodes.front();
        if (node.is(Trait::Disabled) && on.verb != ScrollTo) {
            throw unfit("is disabled.");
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
                return bring_about(node, ElementVerb::ScrollTo, "",
                                   [](const Node& now) { return !now.is(Trait::Offscreen); });
        }
    }

private:
    Error unfit(const std::string& complaint, const char* field = "element") const {
        return invalid(performer_.action.field + field, Problem::Conflict, name_ + " " + complaint);
    }

    bool act(const Node& node, ElementVerb verb, const std::string& text = "") const {
        performer_.pass.check();
        return performer_.applications.act(node, verb, text, performer_.budget);
    }

    void read_back(const std::function<bool(const Node&)>& reached) const {
        std::optional<Node>& afterwards = performer_.result.afterwards;
        ActionRunner::after_first_effect([&] {
            performer_.await(read_back_patience, [&] {
                // The action may have closed its window.
                const std::vector<Node> now =
                    performer_.applications.inspect(performer_.element->handle, false, performer_.budget);
                afterwards = now.empty() ? std::nullopt : std::optional(now.front());
                return !afterwards || reached(*afterwards);
            });
            performer_.pass.check();
        });
        if (afterwards && afterwards->value) {
            afterwards->value =
                masked(*afterwards->value, performer_.services.secrets.of(performer_.pass.screen().id()));
        }
    }

    /// Does nothing if it is so already.
    void bring_about(const Node& node, ElementVerb verb, const std::string& text,
                     const std::function<bool(const Node&)>& reached) const {
        if (!reached(node) && !act(node, verb, text)) {
            throw unfit(fmt::format("is a {} that does not take '{}'. Use the pointer or the keyboard.",
                                    node.role, performer_.action.type));
        }
        read_back(reached);
    }

    void set_value(const Node& node, const std::string& value) const {
        if (node.is(Trait::Numeric)) {
            char* end = nullptr;
            const double number = std::strtod(value.c_str(), &end);
            if (value.empty() || *end != '\0' || !std::isfinite(number)) {
                throw unfit("takes a number.", "value");
            }
            return bring_about(node, ElementVerb::SetNumber, value, [&](const Node& now) {
                return now.value &&
                       (now.value != node.value || std::strtod(now.value->c_str(), nullptr) == number);
            });
        }
        if (!node.is(Trait::Editable) || node.is(Trait::ReadOnly)) {
            throw unfit(fmt::format("is a {} that takes no text.", node.role));
        }
        if (!act(node, ElementVerb::SetText, value)) {
            type_over(node, value);
        }
        read_back(
            [&](const Node& now) { return !now.value || now.value == clip(value, wire::max_value_length); });
    }

    /// For Chromium, whose fields take no text through accessibility.
    void type_over(const Node& node, const std::string& value) const {
        const bool has_tab = value.find('\t') != std::string::npos;
        if (!node.is(Trait::MultiLine) && value.find_first_of("\r\n") != std::string::npos) {
            throw unfit("takes a single line.", "value");
        }
        if (!performer_.focus_window(performer_.element->window) || !act(node, ElementVerb::Focus) ||
            !performer_.await(catch_up_patience, [&] { return inspect().front().is(Trait::Focused); })) {
            throw unfit("did not take the keyboard, so nothing was typed. Click it, and use 'type'.")
                .midway();
        }
        ActionRunner::after_first_effect([&] {
            machine::Input& input = performer_.input;
            std::size_t typed = 0;
            input.tap(qmp::parse_chord("ctrl+a"), performer_.budget);
            if (value.empty()) {
                input.tap(qmp::parse_chord("BackSpace"), performer_.budget);
            } else if (has_tab) {
                // Its key would go on to the next field.
                input.paste(value, performer_.budget);
            } else {
                input.type(to_utf32(value), 0ms, typed, performer_.budget);
            }
            performer_.result.input_pending = !await_input_handled(performer_.pass);
        });
    }

    void invoke(const Node& node, const std::string& wanted) const {
        const auto found =
            std::find_if(node.actions.begin(), node.actions.end(),
                         [&](const std::string& name) { return wanted.empty() || same_text(name, wanted); });
        if (found == node.actions.end() || !act(node, ElementVerb::Invoke, *found)) {
            throw unfit(node.actions.empty() ? "has no actions. Click it."
                                             : fmt::format("takes only: {}.", fmt::join(node.actions, ", ")),
                        "action");
        }
        performer_.result.invoked = *found;
    }

    void select(std::vector<Node> options, const std::string& wanted) const {
        const Node node = options.front();
        // Windows has a combo box's options only while it is open.
        if (options.size() == 1 && node.is(Trait::Collapsed) && act(node, ElementVerb::Expand)) {
            ActionRunner::after_first_effect([&] {
                performer_.await(read_back_patience, [&] { return (options = inspect(true)).size() > 1; });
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
            if (const auto option = std::find_if(options.begin(), options.end(), test);
                option != options.end()) {
                if (!act(node, ElementVerb::Choose, option->handle)) {
                    throw unfit("did not take that option. Click it, and then the option.", "option");
                }
                return read_back(
                    [&](const Node& now) { return now.value.value_or(option->name) == option->name; });
            }
        }
        std::string names;
        for (const Node& option : options) {
            names += (names.empty() ? "" : ", ") + option.name;
        }
        throw unfit(names.empty()
                        ? "has no options."
                        : "has no such option. It has: " +
                              masked(names, performer_.services.secrets.of(performer_.pass.screen().id())),
                    "option");
    }

    void check(const Node& node, bool wanted) const {
        const bool radio = node.role.starts_with("radio");
        if (!radio && !node.role.starts_with("check") && node.role != "toggle button" &&
            node.role != "switch" && std::count(node.actions.begin(), node.actions.end(), "toggle") == 0) {
            throw unfit(fmt::format("is a {}, which cannot be checked.", node.role));
        }
        if (radio && !wanted && node.is(Trait::Checked)) {
            throw unfit("is a radio button. Check another one.");
        }
        bring_about(node, ElementVerb::Toggle, "", [&](const Node& now) { return is_on(now) == wanted; });
    }

    void expand(const Node& node, bool wanted) const {
        if (!node.is(Trait::Expanded) && !node.is(Trait::Collapsed) && node.role != "menu" &&
            node.role != "combo box") {
            throw unfit(fmt::format("is a {}, which does not open.", node.role));
        }
        bring_about(node, wanted ? ElementVerb::Expand : ElementVerb::Collapse, "",
                    [&](const Node& now) { return is_open(now) == wanted; });
    }

    const ActionRunner& performer_;
    const std::string name_;
};

}  // namespace

Point ActionRunner::locate_element() const {
    const ElementWork work(*this);
    const Node node = work.inspect().front();
    const std::vector<wire::Window> windows = applications.windows(budget);
    const Size desktop = input.desktop_size(budget);
    Rect seen = node.box.value_or(Rect()).within(all_of(desktop));
    // A menu is no part of its window, and lies over all others.
    const bool in_window = !node.role.ends_with("menu item") && node.role != "menu";
    for (const wire::Window& window : windows) {
        seen = in_window && window.id == element->window ? seen.within(window.box) : seen;
    }
    if (seen.empty() || node.is(Trait::Offscreen)) {
        throw work.refusal(Code::ElementNotVisible,
                           "is out of sight. Use 'invoke' on it, or 'scroll_to' first.");
    }
    if (const std::optional<wire::Window> front = window_at(windows, seen.middle());
        in_window && front && front->id != element->window) {
        throw work.refusal(Code::ElementNotVisible,
                           fmt::format("is behind the window {}. Use 'focus' on {} first.",
                                       window_name(front->id), window_name(element->window)));
    }
    return seen.middle();
}

void ActionRunner::operator()(const action::OnElement& on) const {
    ElementWork(*this).perform(on);
}

}  // namespace screenhost::screens
