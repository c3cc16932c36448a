#include "api/tools/dialect.hpp"

#include <cmath>

#include <fmt/format.h>

#include "common/text.hpp"
#include "machine/input.hpp"

namespace screenhost::api::tools {
namespace {

enum class Direction { Up, Down, Left, Right };

constexpr auto names_of(Direction /*tag*/) {
    return make_names("up", "down", "left", "right");
}

}  // namespace

Json aimed(Json action, const Field& x, const Field& y) {
    x.number(-HUGE_VAL, HUGE_VAL);
    y.number(-HUGE_VAL, HUGE_VAL);
    return action.set("x", x.json()).set("y", y.json());
}

Json& hold(Json& action, const std::vector<std::string>& keys, const Field& from) {
    Json modifiers = Json::array();
    for (const qmp::Keysym key : keys.empty() ? qmp::Chord() : qmp::parse_chord(chord_of(keys))) {
        // Such as "Control_L".
        const std::string name = lower_case(split(qmp::keysym_name(key), '_').front());
        if (name != "shift" && name != "control" && name != "alt" && name != "super") {
            throw from.error(Problem::Malformed, "can hold only shift, ctrl, alt and super");
        }
        modifiers.push(name == "control" ? "ctrl" : name);
    }
    return action.set("modifiers", modifiers);
}

std::string chord_of(const std::vector<std::string>& keys) {
    // A letter in a list names its key, and implies no Shift.
    return keys.size() == 1 && keys.front().size() == 1 ? lower_case(keys.front())
                                                        : fmt::format("{}", fmt::join(keys, "+"));
}

std::vector<std::string> texts_in(const Field& list) {
    std::vector<std::string> texts;
    for (const Field& item : list.list(0, 8)) {
        texts.push_back(item.text(40).value());
    }
    return texts;
}

void add_typing(Plan& plan, const Field& text) {
    constexpr std::size_t most_typed = 5000;
    if (const std::size_t length = count_characters(text.text(machine::max_clipboard_characters).value());
        length > 0) {
        plan.actions.push(
            action("type", {{"text", text.json()}, {"via", length > most_typed ? "paste" : "keys"}}));
    }
}

void add_wait(Plan& plan, double seconds) {
    constexpr double longest = 20;
    plan.actions.push(action("wait", {{"ms", std::lround(std::min(seconds, longest) * 1000)}}));
    if (seconds > longest) {
        plan.remark = fmt::format("Waited {} seconds, which is the most for one call.", longest);
    }
}

Point direction_of(const Field& field) {
    constexpr std::array<Point, 4> steps{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
    return steps.at(static_cast<std::size_t>(field.choice<Direction>().value()));
}

Error unknown_action(const Field& name, const std::string& known) {
    return name.error(Problem::Malformed,
                      fmt::format("is {}, and must be one of: {}", clip(name.json().dump(), 60), known));
}

}  // namespace screenhost::api::tools
