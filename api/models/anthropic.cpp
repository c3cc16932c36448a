#include <fmt/format.h>

#include "api/models/dialect.hpp"
#include "api/routes/screenshots.hpp"

namespace screenhost::api::models {
namespace {

bool is_anthropic_call(const Json& item) {
    return item["type"] == "tool_use" &&
           item[item["toolset_name"].is_null() ? "name" : "toolset_name"] == "computer";
}

/// Reads calls of the tools computer_20241022, computer_20250124 and computer_20251124, and of
/// computer_toolset_20260801.
class Anthropic final : public Dialect {
public:
    explicit Anthropic(Json call) : call_(std::move(call)) {
        if (!is_anthropic_call(call_.json())) {
            throw invalid(
                "body", Problem::Malformed,
                "Send one 'tool_use' block of the tool or toolset 'computer', as the model's API gave it.");
        }
        id_ = call_.require("id").text(200).value();
    }

    Plan plan(Size /*picture*/) const override {
        const Field input = call_["input"];
        const Field given = in_toolset_ ? call_.require("name") : input.require("action");
        const std::string name = given.text(60).value();
        Plan plan;
        if (const std::optional<action::Click> click = click_named(name)) {
            plan.add("click", action::Click{point_in(input), click->button, click->count, held_keys(input)});
        } else if (name == "mouse_move") {
            plan.add("move", action::Move{read_pair(input.require("coordinate"))});
        } else if (name == "left_mouse_down" || name == "left_mouse_up") {
            plan.add_button(point_in(input), name == "left_mouse_down");
        } else if (name == "left_click_drag") {
            add_drag(plan, input);
        } else if (name == "scroll") {
            const Point step = direction_of(input.require("scroll_direction"));
            const int notches = input.require("scroll_amount").integer(0, 10'000).value();
            plan.add("scroll",
                     action::Scroll{point_in(input), step.x * notches, step.y * notches, held_keys(input)});
        } else if (name == "type") {
            plan.add_typing(input.require("text"));
        } else if (name == "key") {
            for (const std::string& chord : chords_in(input.require("text").text(400).value())) {
                plan.add_press(chord, input["text"], input["repeat"].integer(1, 100).value_or(1));
            }
        } else if (name == "hold_key") {
            const Millis hold(std::lround(1000 * input.require("duration").number(0, 20).value()));
            plan.add_press(input.require("text").text(100).value(), input["text"], 1, hold);
        } else if (name == "wait") {
            plan.add_wait(input.require("duration").number(0, 300).value());
        } else if (name == "zoom") {
            plan.add("zoom", action::Look{{.region = read_region(input.require("region"))}});
        } else if (name == "cursor_position") {
            plan.add("cursor_position", action::CursorPosition());
        } else if (name != "screenshot") {
            throw unknown_action(given,
                                 "screenshot, zoom, cursor_position, mouse_move, left_click, right_click, "
                                 "middle_click, double_click, "
                                 "triple_click, left_click_drag, left_mouse_down, left_mouse_up, scroll, "
                                 "type, key, hold_key, wait");
        }
        return plan;
    }

    // With the toolset, the model asks for screenshots itself, so other actions do not return one.
    Showing showing() const override {
        const Json name = in_toolset_ ? call_.json()["name"] : call_.json()["input"]["action"];
        const bool looks = name == "screenshot" || name == "zoom";
        return looks || (!in_toolset_ && name != "cursor_position") ? Showing::OnSuccess : Showing::Never;
    }

    Json result(const Outcome& outcome) const override {
        const std::string text = outcome.failure ? "Error: " + *outcome.failure
                                 : outcome.cursor
                                     ? fmt::format("X={},Y={}", outcome.cursor->x, outcome.cursor->y)
                                 : outcome.remark.empty() ? "Done."
                                                          : outcome.remark;
        Json block =
            Json::object({{"type", "tool_result"},
                          {"tool_use_id", id_},
                          {"content", Json::array({Json::object({{"type", "text"}, {"text", text}})})}});
        if (in_toolset_) {
            block.set("toolset_name", "computer");
        }
        return outcome.failure ? block.set("is_error", true) : block;
    }

    void attach(Json& result, const Image& image) const override {
        // Anthropic's API refuses an error result that has an image.
        if (result.has("is_error")) {
            return;
        }
        if (result["content"].at(0)["text"] == "Done.") {
            result.set("content", Json::array());
        }
        const Json source =
            Json::object({{"type", "base64"}, {"media_type", image.mime_type}, {"data", image.data}});
        result["content"].push(Json::object({{"type", "image"}, {"source", source}}));
    }

private:
    static std::optional<Point> point_in(const Field& input) {
        return input["coordinate"] ? std::optional(read_pair(input["coordinate"])) : std::nullopt;
    }

    /// Reads the modifier keys to hold down. Anthropic's guide puts them in `text`, and its demo in `key`.
    static qmp::Chord held_keys(const Field& input) {
        const Field keys = input["text"] ? input["text"] : input["key"];
        const std::string chord = keys.text(100).value_or("");
        return chord.empty() ? qmp::Chord() : modifiers_in(split(chord, '+'), keys);
    }

    static void add_drag(Plan& plan, const Field& input) {
        const Point end = read_pair(input.require("coordinate"));
        if (const Field start = input["start_coordinate"]) {
            plan.add("drag", action::Drag{.path = {read_pair(start), end}, .modifiers = held_keys(input)});
            return;
        }
        // The tool's first version drags from where the pointer is.
        plan.add_button(std::nullopt, true);
        plan.add("move", action::Move{end});
        plan.add_button(end, false);
    }

    /// Splits the text into key presses as xdotool does, so "Down Down" is two. "Page Down" stays one.
    static std::vector<std::string> chords_in(const std::string& text) {
        std::vector<std::string> chords = split(text, ' ');
        std::erase(chords, "");
        const bool one = chords.size() < 2 || text.find(" +") != std::string::npos ||
                         text.find("+ ") != std::string::npos || lower_case(chords.front()) == "page";
        return one ? std::vector{text} : chords;
    }

    const Field call_;
    const bool in_toolset_ = static_cast<bool>(call_["toolset_name"]);
    std::string id_;
};

void answer_anthropic_call(const Json& call, Turn& turn) {
    if (turn.failures.size() == 0) {
        const Json result = turn.run(call).result;
        if (result.has("is_error")) {
            turn.failures.push("A call has failed.");
        }
        turn.results.push(result);
        return;
    }
    // After a failure, later calls are skipped. Anthropic's guide prescribes this message for them.
    Json skipped =
        Json::object({{"type", "tool_result"},
                      {"tool_use_id", call["id"]},
                      {"is_error", true},
                      {"content", "Not executed: an earlier computer action in this turn failed."}});
    turn.results.push(call["toolset_name"].is_null() ? skipped : skipped.set("toolset_name", "computer"));
}

}  // namespace

const Vendor anthropic{"anthropic", "runAnthropicTool", make_dialect<Anthropic>, is_anthropic_call,
                       answer_anthropic_call};

}  // namespace screenhost::api::models
