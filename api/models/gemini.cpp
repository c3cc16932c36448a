#include "api/models/dialect.hpp"

namespace screenhost::api::models {
namespace {

constexpr int grid = 1000;

/// Turns a call's arguments into actions. Handles Gemini 2.5 and later, whose function names do not clash.
class GeminiPlanner {
public:
    GeminiPlanner(Field arguments, Size picture) : arguments_(std::move(arguments)), picture_(picture) {}

    Plan plan(const Field& given) {
        const std::string name = given.text(60).value();
        if (!point(name) && !press(name) && !browse(name) && !wait_or_look(name)) {
            throw unknown_action(given, "Gemini's predefined computer-use functions");
        }
        return plan_;
    }

private:
    void add_key(const std::string& keys) { plan_.add_press(keys, arguments_); }
    void add_launch(const std::string& app) { plan_.add("launch", action::Launch{app, true}); }

    /// Accepts 1000 but clamps it to 999, since Gemini's guide gives both as the largest coordinate.
    int coordinate(const std::string& name) const {
        return std::min(static_cast<int>(arguments_.require(name).number(0, grid).value()), grid - 1);
    }
    Point at(const std::string& prefix = "") const {
        return {coordinate(prefix + "x"), coordinate(prefix + "y")};
    }

    void add_scroll(Point at, Point step, int pixels) {
        plan_.add("scroll", action::Scroll{at, notches_for(step.x * pixels), notches_for(step.y * pixels)});
    }

    /// Converts the number pad's key names in Google's sample code to keysyms, such as "add" to "KP_add".
    static std::string own_names(const std::string& chord) {
        static const std::set<std::string> number_pad = {"multiply", "add",     "separator",
                                                         "subtract", "decimal", "divide"};
        std::vector<std::string> keys = split(chord, '+');
        for (std::string& key : keys) {
            key.insert(0, number_pad.contains(lower_case(key)) ? "KP_" : "");
        }
        return keys.size() == 1 ? keys.front() : chord_of(keys);
    }

    bool point(const std::string& name) {
        if (const auto click = click_named(name == "click" || name == "click_at" ? "left_click" : name)) {
            plan_.add("click", action::Click{at(), click->button, click->count});
        } else if (name == "hover_at" || name == "move") {
            plan_.add("move", action::Move{at()});
        } else if (name == "mouse_down" || name == "mouse_up") {
            plan_.add_button(at(), name == "mouse_down");
        } else if (name == "long_press") {
            plan_.add_button(at(), true);
            plan_.add_wait(arguments_["seconds"].number(0, 20).value_or(2));
            plan_.add_button(std::nullopt, false);
        } else if (name == "drag_and_drop") {
            plan_.add("drag", arguments_["start_x"] ? action::Drag{{at("start_"), at("end_")}}
                                                    : action::Drag{{at(), at("destination_")}});
        } else if (name == "scroll_at" || name == "scroll") {
            const Point step = direction_of(arguments_.require("direction"));
            const int side = step.x != 0 ? picture_.width : picture_.height;
            const std::optional<int> on_grid = arguments_["magnitude"].integer(0, 10 * grid);
            const int pixels = name == "scroll_at" || on_grid
                                   ? on_grid.value_or(800) * side / grid
                                   : arguments_["magnitude_in_pixels"].integer(0, 10'000).value_or(300);
            add_scroll(at(), step, pixels);
        } else {
            return false;
        }
        return true;
    }

    bool press(const std::string& name) {
        if (name == "type_text_at" || name == "type") {
            const bool aimed = name == "type_text_at";
            if (aimed) {
                plan_.add("click", action::Click{at()});
            }
            if (aimed && arguments_["clear_before_typing"].boolean().value_or(true)) {
                add_key("ctrl+a");
                add_key("Delete");
            }
            plan_.add_typing(arguments_.require("text"));
            // Gemini's guide gives both true and false as the default. False cannot submit by accident.
            if (arguments_["press_enter"].boolean().value_or(false)) {
                add_key("Return");
            }
        } else if (name == "key_combination" || name == "hotkey") {
            const Field keys = arguments_.require("keys");
            plan_.add_press(
                own_names(keys.json().is_array() ? chord_of(texts_in(keys)) : keys.text(100).value()), keys);
        } else if (name == "press_key" || name == "key_down" || name == "key_up") {
            const Field key = arguments_.require("key");
            const std::string names = own_names(key.text(100).value());
            name == "press_key" ? plan_.add_press(names, key)
                                : plan_.add_keys(names, key, name == "key_down");
        } else if (name == "scroll_document") {
            const Point step = direction_of(arguments_.require("direction"));
            step.y != 0 ? add_key(step.y > 0 ? "Page_Down" : "Page_Up")
                        : add_scroll({grid / 2, grid / 2}, step, picture_.width / 2);
        } else {
            return false;
        }
        return true;
    }

    bool browse(const std::string& name) {
        if (name == "open_web_browser") {
            add_launch("browser");
        } else if (name == "navigate" || name == "search") {
            const std::string url =
                name == "search" ? "www.google.com" : arguments_.require("url").text(2000).value();
            add_launch("browser");
            // Navigate directly instead of pressing ctrl+l and typing. The page sees that shortcut first, and
            // could receive the start of the URL.
            plan_.url =
                url.find("://") != std::string::npos || url.starts_with("about:") ? url : "https://" + url;
        } else if (name == "go_back" || name == "go_forward") {
            add_key(name == "go_back" ? "alt+Left" : "alt+Right");
        } else if (name == "open_app") {
            const Field app = arguments_.require("app_name");
            add_launch(app.text(200)->empty() ? throw app.error(Problem::OutOfRange, "must not be empty")
                                              : *app.text());
        } else {
            return false;
        }
        return true;
    }

    bool wait_or_look(const std::string& name) {
        if (name == "wait_5_seconds" || name == "wait") {
            plan_.add_wait(name == "wait" ? arguments_["seconds"].number(0, 3600).value_or(1) : 5);
            return true;
        }
        plan_.lists_apps = name == "list_apps";
        return plan_.lists_apps || name == "take_screenshot";
    }

    const Field arguments_;
    const Size picture_;
    Plan plan_{.space = Size{grid, grid}};
};

/// Reads a Gemini function call. It can be from generateContent, bare or in its part, in camelCase or
/// snake_case, or it can be a step of the Interactions API.
class Gemini final : public Dialect {
public:
    explicit Gemini(const Json& body)
        : is_step_(body["type"] == "function_call"),
          call_(body["functionCall"].is_object()    ? body["functionCall"]
                : body["function_call"].is_object() ? body["function_call"]
                                                    : body) {
        if (!call_["name"].json().is_string() ||
            (is_step_ && (!call_["id"] || call_["arguments"].json().is_string()))) {
            throw invalid("body", Problem::Malformed,
                          "Send one function call, or the part that holds it, as the model's API gave it.");
        }
    }

    std::optional<std::string> safety_check() const override {
        const Json decision = call_.json()[is_step_ ? "arguments" : "args"]["safety_decision"];
        const bool plain =
            decision.is_null() || decision["decision"] == "regular" || decision["decision"] == "allowed";
        return plain ? std::nullopt : std::optional(decision.dump());
    }

    Plan plan(Size picture) const override {
        return GeminiPlanner(call_[is_step_ ? "arguments" : "args"], picture).plan(call_["name"]);
    }
    bool wants_url() const override { return true; }

    Json result(const Outcome& outcome) const override {
        // Gemini's API refuses a result with no URL.
        Json response = Json::object({{"url", outcome.url.empty() ? "about:blank" : outcome.url}});
        if (outcome.failure || !outcome.remark.empty()) {
            response.set(outcome.failure ? "error" : "note", outcome.failure.value_or(outcome.remark));
        }
        if (outcome.apps) {
            response.set("apps", Json::array_of(*outcome.apps, std::identity()));
        }
        if (safety_check()) {
            response.set("safety_acknowledgement", true);
        }
        const Json& call = call_.json();
        if (is_step_) {
            return Json::object(
                {{"type", "function_result"},
                 {"name", call["name"]},
                 {"call_id", call["id"]},
                 {"result", Json::array({Json::object({{"type", "text"}, {"text", response.dump()}})})}});
        }
        // Use camelCase, which both of Google's client libraries accept.
        Json answer = Json::object({{"name", call["name"]}, {"response", response}});
        return Json::object(
            {{"functionResponse", call["id"].is_null() ? answer : answer.set("id", call["id"])}});
    }

    void attach(Json& result, const Image& image) const override {
        if (is_step_) {
            result["result"].push(
                Json::object({{"type", "image"}, {"mime_type", image.mime_type}, {"data", image.data}}));
        } else {
            const Json data = Json::object({{"mimeType", image.mime_type}, {"data", image.data}});
            result["functionResponse"].set("parts", Json::array({Json::object({{"inlineData", data}})}));
        }
    }

private:
    const bool is_step_;
    const Field call_;
};

bool is_gemini_call(const Json& item) {
    const bool is_bare = item["name"].is_string() && item["type"].is_null();
    return is_bare || item["functionCall"].is_object() || item["function_call"].is_object() ||
           item["type"] == "function_call";
}

void answer_gemini_call(const Json& call, Turn& turn) {
    turn.results.push(turn.run(call).result);
}

}  // namespace

const Vendor gemini{"gemini", "runGeminiTool", make_dialect<Gemini>, is_gemini_call, answer_gemini_call};

}  // namespace screenhost::api::models
