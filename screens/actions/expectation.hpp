#pragma once

#include "screens/reading/desktop_reader.hpp"

namespace screenhost::screens {

/// A test of an element's properties, of the active window's title, or of whether that window shows a text.
struct Condition {
    std::optional<int> element;
    std::optional<std::string> value;
    std::optional<std::string> value_contains;
    std::optional<std::string> name_contains;
    std::optional<bool> enabled;
    std::optional<bool> selected;
    std::optional<bool> checked;
    std::optional<bool> focused;

    std::optional<std::string> window_title;
    std::optional<std::string> text;
    /// If set, the title or the text must be absent.
    bool gone = false;
};

struct Expectation {
    std::vector<Condition> conditions;
    Millis timeout = 2s;
};

/// The values are ordered from best to worst.
enum class ConditionStatus { Satisfied, Unknown, Unsatisfied };

constexpr auto names_of(ConditionStatus /*tag*/) {
    return make_names("satisfied", "unknown", "unsatisfied");
}

struct Observation {
    ConditionStatus finding = ConditionStatus::Unknown;
    std::optional<std::string> observed;
};

struct Verdict {
    ConditionStatus finding = ConditionStatus::Unknown;
    std::optional<std::string> reason;
    std::vector<Observation> observations;
    Millis waited{0};
};

/// Polls until all conditions have held twice in a row, or the time is up. Never throws.
Verdict await_expectation(const Pass& pass, const Expectation& expectation,
                          const std::map<int, ListedElement>& elements, const Mask& secrets);

/// Returns whether the element is checked or, like a toggle button, pressed.
inline bool is_on(const wire::Node& node) {
    return node.is(wire::Trait::Checked) || node.is(wire::Trait::Pressed);
}

inline bool is_open(const wire::Node& node) {
    // GTK marks an open menu only as selected.
    return node.is(wire::Trait::Expanded) || (node.role == "menu" && node.is(wire::Trait::Selected));
}

}  // namespace screenhost::screens
