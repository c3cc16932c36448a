#include "api/routes/action_reader.hpp"

#include <fmt/format.h>

#include "api/routes/screenshots.hpp"
#include "api/routes/tree.hpp"

namespace screenhost::api {
namespace {

namespace action = screens::action;
using What = decltype(screens::Action::what);

/// The first four are the values of a request's `state`. Place is used when it gives a position or a size.
enum class WindowChange {
    Maximize,
    Minimize,
    Restore,
    Close,
    Place = static_cast<int>(wire::ArrangeWindow::Verb::Place)
};

constexpr auto names_of(WindowChange /*tag*/) {
    return make_names("maximize", "minimize", "restore", "close");
}

std::optional<Point> read_point(const Field& fields) {
    return fields["x"] || fields["y"] ? std::optional(read_xy(fields)) : std::nullopt;
}

machine::Button read_button(const Field& fields) {
    return fields["button"].choice<machine::Button>().value_or(machine::Button::Left);
}

qmp::Chord read_modifiers(const Field& fields) {
    std::set<qmp::Keysym> modifiers;
    for (const Field& item : fields["modifiers"].list()) {
        modifiers.insert(qmp::parse_chord(item.text().value()).front());
    }
    return {modifiers.begin(), modifiers.end()};
}

qmp::Chord read_keys(const Field& fields) {
    const Field field = fields.require("keys");
    return parse_keys(field.text().value(), field);
}

screens::SettleOptions read_settle(const Field& fields, const std::string& prefix) {
    const screens::SettleOptions usual;
    return {fields[prefix + "quiet_ms"].millis().value_or(usual.quiet),
            fields[prefix + "max_ms"].millis().value_or(usual.max)};
}

What read_click(const Field& fields) {
    return action::Click{read_point(fields), read_button(fields), fields["count"].integer().value_or(1),
                         read_modifiers(fields)};
}

What read_move(const Field& fields) {
    return action::Move{fields["element"] ? read_point(fields) : read_xy(fields),
                        fields["dwell_ms"].millis().value_or(0ms)};
}

What read_drag(const Field& fields) {
    action::Drag drag{{}, read_button(fields), read_modifiers(fields)};
    for (const Field& point : fields.require("path").list()) {
        drag.path.push_back(read_pair(point));
    }
    return drag;
}

What read_scroll(const Field& fields) {
    const auto notches = [&](const char* name) {
        const int amount = fields[name].integer().value_or(0);
        return fields["unit"].is("px") ? notches_for(amount) : amount;
    };
    return action::Scroll{read_point(fields), notches("dx"), notches("dy"), read_modifiers(fields)};
}

What read_type(const Field& fields) {
    const Field secret = fields["secret"];
    const Field text = secret ? fields["text"] : fields.require("text");
    action::Type type{to_utf32(text.text().value_or("")), fields["enter"].boolean().value_or(false),
                      fields["delay_ms"].millis().value_or(0ms), fields["via"].is("paste"), secret.text()};
    if (secret && (text || type.paste)) {
        throw secret.error(Problem::Conflict, text
                                                  ? "and 'text' cannot both be given"
                                                  : "cannot be pasted, since it would stay on the clipboard");
    }
    if (!type.paste && type.text.size() > max_typed_characters) {
        throw text.error(Problem::TooLong,
                         fmt::format("has {} characters, and at most {} can be typed. Add \"via\": \"paste\"",
                                     type.text.size(), max_typed_characters));
    }
    return type;
}

What read_press(const Field& fields) {
    return action::Press{read_keys(fields), fields["repeat"].integer().value_or(1),
                         fields["hold_ms"].millis().value_or(0ms)};
}

What read_look(const Field& fields) {
    screens::ShotOptions options = read_shot_options(fields);
    options.settle.emplace();
    read_zoom(fields, options);
    return action::Look{options};
}

template <bool down>
What read_set_button(const Field& fields) {
    return action::SetButton{read_point(fields), read_button(fields), down};
}

template <bool down>
What read_set_keys(const Field& fields) {
    return action::SetKeys{read_keys(fields), down};
}

What read_arrange(const Field& fields) {
    const Field state = fields["state"];
    const action::Arrange arrange{
        read_window(fields.require("window")).value(),
        static_cast<wire::ArrangeWindow::Verb>(state.choice<WindowChange>().value_or(WindowChange::Place)),
        fields["x"].integer(),
        fields["y"].integer(),
        fields["width"].integer(),
        fields["height"].integer()};
    if (static_cast<bool>(state) == (arrange.x || arrange.y || arrange.width || arrange.height)) {
        throw state ? state.error(Problem::Conflict, "cannot be given with a place or a size")
                    : state.error(Problem::Required, "or one of 'x', 'y', 'width' and 'height' is required");
    }
    return arrange;
}

What read_launch(const Field& fields) {
    return action::Launch{fields["app"].text().value(), fields["reuse"].boolean().value_or(false)};
}

template <action::OnElement::Verb verb>
What read_on_element(const Field& fields) {
    // Each action's schema allows at most one of these fields.
    for (const char* name : {"value", "option", "action"}) {
        if (fields[name]) {
            return action::OnElement{verb, fields[name].text().value()};
        }
    }
    return action::OnElement{verb};
}

screens::Condition read_condition(const Field& fields) {
    screens::Condition condition{read_numbered(fields["element"], 'e'), fields["value"].text(),
                                 fields["value_contains"].text(),       fields["name_contains"].text(),
                                 fields["enabled"].boolean(),           fields["selected"].boolean(),
                                 fields["checked"].boolean(),           fields["focused"].boolean()};
    condition.window_title = fields["window_title"].text();
    condition.text = fields["text"].text();
    condition.gone = fields["gone"].boolean().value_or(false);
    // A condition tests either an element or one text. It cannot mix the fields of the two kinds.
    const std::size_t given = fields.entries().size();
    const bool names_text = condition.window_title || condition.text;
    if (condition.element ? given < 2 || names_text || fields["gone"]
                          : !names_text || given != (fields["gone"] ? 2 : 1)) {
        throw fields.error(Problem::Malformed,
                           "must have 'text', or 'window_title', or 'element' with what it should be like");
    }
    return condition;
}

const std::map<std::string, What (*)(const Field&)> action_readers = {
    {"focus", [](const Field& f) -> What { return action::Arrange{read_window(f["window"]).value()}; }},
    {"window", read_arrange},
    {"launch", read_launch},
    {"set_value", read_on_element<action::OnElement::Verb::SetValue>},
    {"invoke", read_on_element<action::OnElement::Verb::Invoke>},
    {"select", read_on_element<action::OnElement::Verb::Select>},
    {"check", read_on_element<action::OnElement::Verb::Check>},
    {"uncheck", read_on_element<action::OnElement::Verb::Uncheck>},
    {"expand", read_on_element<action::OnElement::Verb::Expand>},
    {"collapse", read_on_element<action::OnElement::Verb::Collapse>},
    {"scroll_to", read_on_element<action::OnElement::Verb::ScrollTo>},
    {"click", read_click},
    {"move", read_move},
    {"mouse_down", read_set_button<true>},
    {"mouse_up", read_set_button<false>},
    {"drag", read_drag},
    {"scroll", read_scroll},
    {"type", read_type},
    {"key", read_press},
    {"key_down", read_set_keys<true>},
    {"key_up", read_set_keys<false>},
    {"wait", [](const Field& f) -> What { return action::Wait{f.require("ms").millis().value()}; }},
    {"settle", [](const Field& f) -> What { return action::Settle{read_settle(f, "")}; }},
    {"cursor_position", [](const Field& /*f*/) -> What { return action::CursorPosition(); }},
    {"screenshot", read_look},
    {"zoom", read_look},
};

}  // namespace

screens::Action read_action(const std::string& type, const Field& fields) {
    if (fields["element"] && fields["x"]) {
        throw fields["element"].error(Problem::Conflict, "takes the place of 'x' and 'y'");
    }
    return {type, fields.prefix(), action_readers.at(type)(fields), read_numbered(fields["element"], 'e'),
            fields["guard"].boolean().value_or(false)};
}

action::OnPage read_page_step(const Field& fields) {
    using enum machine::PageOp;
    const machine::PageOp op = fields.require("op").choice<machine::PageOp>().value();
    for (const auto& [name, applies] : {std::pair("keys", op == Press),
                                        {"url", op == Navigate},
                                        {"value", op == Fill || op == Select || op == Check}}) {
        if (fields[name] && !applies) {
            throw fields[name].error(Problem::UnknownField,
                                     fmt::format("is not a field of '{}'", name_of(op)));
        }
    }
    const bool needs_ref = op == Click || op == Fill || op == Select || op == Check;
    action::OnPage on{.step = {op, read_numbered(needs_ref ? fields.require("ref") : fields["ref"], 'r')},
                      .keys = op == Press ? read_keys(fields) : qmp::Chord(),
                      .query = fields["query"].text().value_or(""),
                      .tab = fields["tab"].text(),
                      .relaunch = fields["relaunch"].boolean().value_or(false),
                      .read_after = fields["read_after"].boolean().value_or(true)};
    if (op == Fill || op == Select) {
        on.step.value = fields.require("value").text().value();
    } else if (const Field wanted = fields["value"]) {
        // Accept the strings "true" and "false" as well as booleans, by parsing them as a query would.
        const Notation notation = wanted.json().is_string() ? Notation::Query : Notation::Json;
        on.step.value = Field(wanted.json(), notation, wanted.name()).boolean().value() ? "true" : "false";
    } else if (op == Navigate) {
        on.step.value = read_url(fields.require("url"));
    }
    return on;
}

void read_batch_actions(const Field& body, screens::Batch& batch) {
    for (const Field& item : body.require("actions").list()) {
        batch.actions.push_back(read_action(lower_case(item.require("type").text().value()), item));
    }
    batch.gap = body["gap_ms"].millis().value_or(batch.gap);
    if (body["tree"].is("after")) {
        batch.tree = read_tree_options(body["tree_options"]);
    }
    if (const Field fields = body["expect"]) {
        screens::Expectation& expect = batch.expect.emplace();
        for (const Field& item : fields.require("conditions").list()) {
            expect.conditions.push_back(read_condition(item));
        }
        expect.timeout = fields["timeout_ms"].millis().value_or(expect.timeout);
    }
}

void read_batch_options(const Field& body, screens::Batch& batch) {
    if (const std::vector<Field> sides = body["space"].list(); !sides.empty()) {
        batch.space = Size{sides[0].integer().value(), sides[1].integer().value()};
    }
    batch.screenshot_id = body["screenshot_id"].text();
    for (const screens::Action& action : batch.actions) {
        if (action.guard && !batch.screenshot_id) {
            throw body["screenshot_id"].error(Problem::Required,
                                              "is required for 'guard', which compares with that screenshot");
        }
    }
    batch.after = body["screenshot"].choice<screens::AfterShot>().value_or(batch.after);
    const Field options = body["screenshot_options"];
    batch.after_options = read_shot_options(options);
    batch.after_options.settle = read_settle(options, "settle_");
}

std::string read_url(const Field& field) {
    static const std::set<std::string> schemes = {"http", "https", "file", "about"};
    std::string url = field.text().value();
    if (!schemes.contains(lower_case(split(url, ':').front()))) {
        throw field.error(Problem::Malformed, "must start with http:, https:, file: or about:");
    }
    return url;
}

Point read_xy(const Field& fields) {
    return {fields.require("x").integer().value(), fields.require("y").integer().value()};
}

Point read_pair(const Field& pair) {
    const std::vector<Field> sides = pair.list(2, 2);
    return {sides[0].integer().value(), sides[1].integer().value()};
}

qmp::Chord parse_keys(const std::string& names, const Field& from) {
    try {
        return qmp::parse_chord(names);
    } catch (const Error& error) {
        throw invalid(from.name(), Problem::Malformed, error.what());
    }
}

int notches_for(int pixels) {
    return pixels == 0 ? 0 : std::max(1, (std::abs(pixels) + 50) / 100) * (pixels < 0 ? -1 : 1);
}

}  // namespace screenhost::api
