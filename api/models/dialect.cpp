#include "api/models/dialect.hpp"

#include <fmt/format.h>

#include "api/routes/action_summary.hpp"

namespace screenhost::api::models {
namespace {

enum class Direction { Up, Down, Left, Right };

constexpr auto names_of(Direction /*tag*/) {
    return make_names("up", "down", "left", "right");
}

/// History stores a call as the model wrote it, even a wrong one. A call that cannot be read has no actions.
Plan plan_or_nothing(const Vendor& vendor, const Json& call) try {
    return vendor.read(call)->plan({});
} catch (const Error&) {
    return {};
}

}  // namespace

void Plan::add(const char* type, decltype(screens::Action::what) what, std::string key_names) {
    actions.push_back({type, "", std::move(what)});
    keys.push_back(std::move(key_names));
}

void Plan::add_press(const std::string& names, const Field& from, int repeat, Millis hold) {
    add("key", action::Press{parse_keys(names, from), repeat, hold}, names);
}

void Plan::add_keys(const std::string& names, const Field& from, bool down) {
    add(down ? "key_down" : "key_up", action::SetKeys{parse_keys(names, from), down}, names);
}

void Plan::add_button(std::optional<Point> at, bool down) {
    add(down ? "mouse_down" : "mouse_up", action::SetButton{.at = at, .down = down});
}

void Plan::add_typing(const Field& text) {
    const std::u32string characters = to_utf32(text.text(machine::max_clipboard_characters).value());
    if (!characters.empty()) {
        add("type", action::Type{.text = characters, .paste = characters.size() > max_typed_characters});
    }
}

void Plan::add_wait(double seconds) {
    constexpr double longest = 20;
    add("wait", action::Wait{Millis(std::lround(std::min(seconds, longest) * 1000))});
    if (seconds > longest) {
        remark = fmt::format("Waited {} seconds, which is the most for one call.", longest);
    }
}

Json vendor_call_json(const std::optional<std::string>& operation, const Json& call) {
    const auto vendor = std::ranges::find(vendors, operation.value_or(""), &Vendor::operation);
    if (vendor == vendors.end()) {
        return {};
    }
    const Plan plan = plan_or_nothing(**vendor, call);
    const auto pair = [](Point point) { return Json::array({point.x, point.y}); };
    const auto path = [&](const screens::Action& one) { return Json::array_of(points_of(one), pair); };
    return Json::object(
        {{"vendor", (*vendor)->name},
         {"paths", Json::array_of(plan.actions, path)},
         {"space", plan.space ? Json::array({plan.space->width, plan.space->height}) : Json()},
         {"zooms", plan.zooms()}});
}

qmp::Chord modifiers_in(const std::vector<std::string>& keys, const Field& from) {
    std::set<qmp::Keysym> modifiers;
    for (const qmp::Keysym key : keys.empty() ? qmp::Chord() : parse_keys(chord_of(keys), from)) {
        // Strip the side from a keysym's name, so "Control_L" becomes "control".
        const std::string name = lower_case(split(qmp::keysym_name(key), '_').front());
        if (name != "shift" && name != "control" && name != "alt" && name != "super") {
            throw from.error(Problem::Malformed, "can hold only shift, ctrl, alt and super");
        }
        modifiers.insert(qmp::parse_chord(name).front());
    }
    return {modifiers.begin(), modifiers.end()};
}

std::string chord_of(const std::vector<std::string>& keys) {
    // A single letter is lower-cased, since "A" in a list means the A key and not Shift+A.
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

Point direction_of(const Field& field) {
    constexpr std::array<Point, 4> steps{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
    return steps.at(static_cast<std::size_t>(field.choice<Direction>().value()));
}

std::optional<action::Click> click_named(const std::string& name) {
    static const std::map<std::string, action::Click> clicks = {
        {"left_click", {}},
        {"right_click", {.button = machine::Button::Right}},
        {"middle_click", {.button = machine::Button::Middle}},
        {"double_click", {.count = 2}},
        {"triple_click", {.count = 3}}};
    return clicks.contains(name) ? std::optional(clicks.at(name)) : std::nullopt;
}

Error unknown_action(const Field& name, const std::string& known) {
    return name.error(Problem::Malformed,
                      fmt::format("is {}, and must be one of: {}", clip(name.json().dump(), 60), known));
}

}  // namespace screenhost::api::models
