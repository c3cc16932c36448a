#include "api/routes/batch_reader.hpp"

#include <fmt/format.h>

#include "api/routes/shots.hpp"

namespace screenhost::api {
namespace {

namespace action = screens::action;
using What = decltype(screens::Action::what);

constexpr std::size_t max_typed_characters = 5000;

enum class Modifier { Shift, Ctrl, Alt, Super };
enum class ScrollUnit { Notch, Px };
enum class Via { Keys, Paste };

constexpr auto names_of(Modifier /*tag*/) {
    return make_names("shift", "ctrl", "alt", "super");
}

constexpr auto names_of(ScrollUnit /*tag*/) {
    return make_names("notch", "px");
}

constexpr auto names_of(Via /*tag*/) {
    return make_names("keys", "paste");
}

Point read_required_point(Fields& fields) {
    return {read_coordinate(fields.require("x")).value(), read_coordinate(fields.require("y")).value()};
}

std::optional<Point> read_point(Fields& fields) {
    const bool has_x = static_cast<bool>(fields["x"]);
    const bool has_y = static_cast<bool>(fields["y"]);
    return has_x || has_y ? std::optional(read_required_point(fields)) : std::nullopt;
}

machine::Button read_button(Fields& fields) {
    return fields["button"].choice<machine::Button>().value_or(machine::Button::Left);
}

qmp::Chord read_modifiers(Fields& fields) {
    std::set<Modifier> modifiers;
    for (const Field& item : fields["modifiers"].list(0, 4)) {
        modifiers.insert(item.choice<Modifier>().value());
    }
    qmp::Chord chord;
    for (const Modifier modifier : modifiers) {
        chord.push_back(qmp::parse_chord(name_of(modifier)).front());
    }
    return chord;
}

qmp::Chord read_keys(Fields& fields) {
    const Field field = fields.require("keys");
    const std::string names = field.text(100).value();
    try {
        return qmp::parse_chord(names);
    } catch (const Error& error) {
        throw invalid(field.name(), Problem::Malformed, error.what());
    }
}

screens::SettleOptions read_settle(Fields& fields, const std::string& prefix) {
    const screens::SettleOptions usual;
    return {fields[prefix + "quiet_ms"].millis(2000).value_or(usual.quiet),
            fields[prefix + "max_ms"].millis(5000).value_or(usual.max)};
}

What read_click(Fields& fields) {
    return action::Click{read_point(fields), read_button(fields), fields["count"].integer(1, 3).value_or(1),
                         read_modifiers(fields)};
}

What read_move(Fields& fields) {
    return action::Move{read_required_point(fields), fields["dwell_ms"].millis(5000).value_or(0ms)};
}

What read_drag(Fields& fields) {
    action::Drag drag{{}, read_button(fields), read_modifiers(fields)};
    for (const Field& point : fields.require("path").list(2, 100)) {
        const std::vector<Field> pair = point.list(2, 2);
        drag.path.push_back({read_coordinate(pair[0]).value(), read_coordinate(pair[1]).value()});
    }
    return drag;
}

What read_scroll(Fields& fields) {
    const bool pixels = fields["unit"].choice<ScrollUnit>() == ScrollUnit::Px;
    const auto notches = [&](const char* name) {
        const int amount = fields[name].integer(-10'000, 10'000).value_or(0);
        if (!pixels || amount == 0) {
            return amount;
        }
        return std::max(1, (std::abs(amount) + 50) / 100) * (amount < 0 ? -1 : 1);
    };
    return action::Scroll{read_point(fields), notches("dx"), notches("dy"), read_modifiers(fields)};
}

What read_type(Fields& fields) {
    const Field text = fields.require("text");
    action::Type type{to_utf32(text.text(machine::max_clipboard_characters).value()),
                      fields["enter"].boolean().value_or(false), fields["delay_ms"].millis(100).value_or(0ms),
                      fields["via"].choice<Via>() == Via::Paste};
    if (type.text.empty()) {
        throw text.error(Problem::OutOfRange, "must not be empty");
    }
    if (!type.paste && type.text.size() > max_typed_characters) {
        throw text.error(Problem::TooLong,
                         fmt::format("has {} characters, and at most {} can be typed. Add \"via\": \"paste\"",
                                     type.text.size(), max_typed_characters));
    }
    return type;
}

What read_press(Fields& fields) {
    return action::Press{read_keys(fields), fields["repeat"].integer(1, 100).value_or(1),
                         fields["hold_ms"].millis(20'000).value_or(0ms)};
}

What read_look(Fields& fields, bool zoom) {
    screens::ShotOptions options = read_shot_options(fields);
    options.settle.emplace();
    if (zoom) {
        fields.require("region");
        read_zoom(fields, options);
    }
    return action::Look{options};
}

const std::map<std::string, What (*)(Fields&)> action_readers = {
    {"click", read_click},
    {"move", read_move},
    {"mouse_down",
     [](Fields& f) -> What {
         return action::SetButton{read_point(f), read_button(f), true};
     }},
    {"mouse_up",
     [](Fields& f) -> What {
         return action::SetButton{read_point(f), read_button(f), false};
     }},
    {"drag", read_drag},
    {"scroll", read_scroll},
    {"type", read_type},
    {"key", read_press},
    {"key_down",
     [](Fields& f) -> What {
         return action::SetKeys{read_keys(f), true};
     }},
    {"key_up",
     [](Fields& f) -> What {
         return action::SetKeys{read_keys(f), false};
     }},
    {"wait", [](Fields& f) -> What { return action::Wait{f.require("ms").millis(20'000).value()}; }},
    {"settle", [](Fields& f) -> What { return action::Settle{read_settle(f, "")}; }},
    {"cursor_position", [](Fields& /*f*/) -> What { return action::CursorPosition(); }},
    {"screenshot", [](Fields& f) { return read_look(f, false); }},
    {"zoom", [](Fields& f) { return read_look(f, true); }},
};

}  // namespace

screens::Action read_action(const std::string& type, Fields& fields) {
    const auto reader = action_readers.find(type);
    if (reader == action_readers.end()) {
        std::string types;
        for (const auto& [name, read] : action_readers) {
            types += (types.empty() ? "" : ", ") + name;
        }
        throw fields["type"].error(Problem::Malformed,
                                   fmt::format("is '{}', and must be one of: {}", type, types));
    }
    return {type, fields.prefix(), reader->second(fields)};
}

void read_batch_actions(Fields& body, screens::Batch& batch) {
    for (const Field& item : body.require("actions").list(1, screens::max_actions)) {
        Fields fields = item.object();
        batch.actions.push_back(read_action(lower_case(fields.require("type").text(40).value()), fields));
        fields.finish();
    }
    batch.gap = body["gap_ms"].millis(5000).value_or(batch.gap);
    if (lower_case(body["tree"].text(10).value_or("none")) != "none") {
        throw unsupported("'tree'");
    }
}

void read_batch_options(Fields& body, screens::Batch& batch) {
    if (const std::vector<Field> sides = body["space"].list(2, 2); !sides.empty()) {
        batch.space = Size{sides[0].integer(1, 9999).value(), sides[1].integer(1, 9999).value()};
    }
    batch.screenshot_id = body["screenshot_id"].text(40);
    batch.after = body["screenshot"].choice<screens::AfterShot>().value_or(batch.after);
    Fields options = body["screenshot_options"].object();
    batch.after_options = read_shot_options(options);
    batch.after_options.settle = read_settle(options, "settle_");
    options.finish();
}

}  // namespace screenhost::api
