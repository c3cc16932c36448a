#pragma once

#include "screens/reading/desktop_reader.hpp"

namespace screenhost::screens {

/// One of three forms: an element, with what it should be like; a title; or a text.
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
    /// Turns either of those two round.
    bool gone = false;
};

struct Expectation {
    std::vector<Condition> conditions;
    Millis timeout = 2s;
};

/// From best to worst.
enum class Finding { Satisfied, Unknown, Unsatisfied };

constexpr auto names_of(Finding /*tag*/) {
    return make_names("satisfied", "unknown", "unsatisfied");
}

struct Observation {
    Finding finding = Finding::Unknown;
    std::optional<std::string> observed;
};

struct Verdict {
    Finding finding = Finding::Unknown;
    std::optional<std::string> reason;
    std::vector<Observation> observations;
    Millis waited{0};
};

/// Looks until all conditions have held twice in a row, or the time is up. It does not throw.
Verdict await_expectation(const Pass& pass, const Expectation& expectation,
                          const std::map<int, ListedElement>& elements, const Mask& secrets);

/// Checked, or pressed as a toggle button is.
bool is_on(const wire::Node& node);
bool is_open(const wire::Node& node);

}  // namespace screenhost::screens
