#include <fmt/format.h>

#include "api/tools/dialect.hpp"
#include "common/text.hpp"

namespace screenhost::api::tools {
namespace {

/// The tools computer_20241022, computer_20250124 and computer_20251124, and computer_toolset_20260801.
class Anthropic final : public Dialect {
public:
    explicit Anthropic(Json call) : call_(std::move(call), "", Notation::Json) {
        if (call_["type"].text(40) != "tool_use" ||
            (in_toolset_ ? call_["toolset_name"].json() : call_["name"].json()) != "computer") {
            throw invalid(
                "body", Problem::Malformed,
                "Send one 'tool_use' block of the tool or toolset 'computer', as the model's API gave it.");
        }
        id_ = call_.require("id").text(200).value();
    }

    Plan plan(Size /*picture*/) override {
        Fields input = call_["input"].object();
        const Field given = in_toolset_ ? call_.require("name") : input.require("action");
        const std::string name = given.text(60).value();
        static const std::map<std::string, std::pair<const char*, int>> clicks = {
            {"left_click", {"left", 1}},
            {"right_click", {"right", 1}},
            {"middle_click", {"middle", 1}},
            {"double_click", {"left", 2}},
            {"triple_click", {"left", 3}}};
        Plan plan;
        Json& actions = plan.actions;
        if (const auto click = clicks.find(name); click != clicks.end()) {
            actions.push(pointing(
                action("click", {{"button", click->second.first}, {"count", click->second.second}}), input));
        } else if (name == "mouse_move") {
            actions.push(at(action("move"), input.require("coordinate")));
        } else if (name == "left_mouse_down" || name == "left_mouse_up") {
            actions.push(at(action(name.ends_with("up") ? "mouse_up" : "mouse_down"), input["coordinate"]));
        } else if (name == "left_click_drag") {
            add_drag(actions, input);
        } else if (name == "scroll") {
            const Point step = direction_of(input.require("scroll_direction"));
            const int notches = input.require("scroll_amount").integer(0, 10'000).value();
            actions.push(
                pointing(action("scroll", {{"dx", step.x * notches}, {"dy", step.y * notches}}), input));
        } else if (name == "type") {
            add_typing(plan, input.require("text"));
        } else if (name == "key") {
            for (const std::string& chord : chords_in(input.require("text").text(400).value())) {
                actions.push(action("key", {{"keys", chord}, {"repeat", input["repeat"].json()}}));
            }
        } else if (name == "hold_key") {
            const double seconds = input.require("duration").number(0, 20).value();
            actions.push(action(
                "key", {{"keys", input.require("text").json()}, {"hold_ms", std::lround(seconds * 1000)}}));
        } else if (name == "wait") {
            add_wait(plan, input.require("duration").number(0, 300).value());
        } else if (name == "zoom") {
            actions.push(action("zoom", {{"region", input.require("region").json()}}));
        } else if (name == "cursor_position") {
            actions.push(action("cursor_position"));
        } else if (name != "screenshot") {
            throw unknown_action(given,
                                 "screenshot, zoom, cursor_position, mouse_move, left_click, right_click, "
                                 "middle_click, double_click, "
                                 "triple_click, left_click_drag, left_mouse_down, left_mouse_up, scroll, "
                                 "type, key, hold_key, wait");
        }
        return plan;
    }

    // A model that has the toolset ends its own batches with a screenshot.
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
        // The API refuses an error that has an image.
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
    static Json at(Json action, const Field& point) {
        const std::vector<Field> pair = point.list(2, 2);
        return pair.empty() ? action : aimed(std::move(action), pair[0], pair[1]);
    }

    /// The guide names held keys `text`, and the demo `key`.
    static Json with_keys(Json action, Fields& input) {
        const Field keys = input["text"] ? input["text"] : input["key"];
        const std::string chord = keys.text(100).value_or("");
        return hold(action, chord.empty() ? std::vector<std::string>() : split(chord, '+'), keys);
    }

    static Json pointing(const Json& action, Fields& input) {
        return with_keys(at(action, input["coordinate"]), input);
    }

    static void add_drag(Json& actions, Fields& input) {
        const Field end = input.require("coordinate");
        if (const Field start = input["start_coordinate"]) {
            actions.push(
                with_keys(action("drag", {{"path", Json::array({start.json(), end.json()})}}), input));
            return;
        }
        // The first version starts where the pointer is.
        actions.push(action("mouse_down")).push(at(action("move"), end)).push(at(action("mouse_up"), end));
    }

    /// As for xdotool, "Down Down" is two presses.
    static std::vector<std::string> chords_in(const std::string& text) {
        std::vector<std::string> chords = split(text, ' ');
        std::erase(chords, "");
        const bool one = chords.size() < 2 || text.find(" +") != std::string::npos ||
                         text.find("+ ") != std::string::npos || lower_case(chords.front()) == "page";
        return one ? std::vector{text} : chords;
    }

    Fields call_;
    const bool in_toolset_ = static_cast<bool>(call_["toolset_name"]);
    std::string id_;
};

}  // namespace

std::unique_ptr<Dialect> read_anthropic(const Json& call) {
    return std::make_unique<Anthropic>(call);
}

}  // namespace screenhost::api::tools
