#include "api/models/dialect.hpp"

namespace screenhost::api::models {
namespace {

constexpr std::size_t max_openai_actions = 50;
constexpr double openai_wait_s = 2;

bool is_openai_call(const Json& item) {
    return item["type"] == "computer_call";
}

/// Reads calls of OpenAI's `computer_use_preview` tool, which have one `action`, and of its `computer` tool,
/// which have a list of `actions`.
class OpenAi final : public Dialect {
public:
    explicit OpenAi(Json call) : call_(std::move(call)) {
        if (!is_openai_call(call_.json())) {
            throw invalid("body", Problem::Malformed,
                          "Send one 'computer_call' item, as the model's API gave it.");
        }
        id_ = call_.require("call_id").text(200).value();
        for (const Field& check : call_["pending_safety_checks"].list(0, 100)) {
            checks_.push(check.json());
        }
    }

    std::optional<std::string> safety_check() const override {
        return checks_.size() > 0 ? std::optional(checks_.dump()) : std::nullopt;
    }

    Plan plan(Size /*picture*/) const override {
        Plan plan;
        for (const Field& each : call_["action"] ? std::vector{call_["action"]}
                                                 : call_.require("actions").list(1, max_openai_actions)) {
            add(plan, each);
        }
        return plan;
    }

    bool carries_failures() const override { return false; }

    Json result(const Outcome& /*outcome*/) const override {
        Json item = Json::object({{"type", "computer_call_output"},
                                  {"call_id", id_},
                                  {"output", Json::object({{"type", "computer_screenshot"}})}});
        return checks_.size() > 0 ? item.set("acknowledged_safety_checks", checks_) : item;
    }

    void attach(Json& result, const Image& image) const override {
        result["output"].set("image_url", "data:" + image.mime_type + ";base64," + image.data);
        // Without `detail`, OpenAI may scale the image, which would shift the model's coordinates. The
        // preview tool, whose calls have `action`, does not support the field.
        if (call_.json()["action"].is_null()) {
            result["output"].set("detail", "original");
        }
    }

private:
    static void add(Plan& plan, const Field& fields) {
        const Field given = fields.require("type");
        const std::string type = given.text(40).value();
        const Field keys = fields["keys"];
        const auto held = [&] { return modifiers_in(texts_in(keys), keys); };
        const auto notches = [&](const char* name) {
            return notches_for(fields[name].integer(-10'000, 10'000).value_or(0));
        };
        if (type == "click") {
            plan.add("click", action::Click{read_xy(fields), button_in(fields["button"]), 1, held()});
        } else if (type == "double_click") {
            plan.add("click", action::Click{.at = read_xy(fields), .count = 2, .modifiers = held()});
        } else if (type == "scroll") {
            plan.add("scroll",
                     action::Scroll{read_xy(fields), notches("scroll_x"), notches("scroll_y"), held()});
        } else if (type == "drag") {
            action::Drag drag{.modifiers = held()};
            for (const Field& point : fields.require("path").list(2, 100)) {
                drag.path.push_back(point.json().is_array() ? read_pair(point) : read_xy(point));
            }
            plan.add("drag", drag);
        } else if (type == "move" && texts_in(keys).empty()) {
            plan.add("move", action::Move{read_xy(fields)});
        } else if (type == "move") {
            plan.add_keys(chord_of(texts_in(keys)), keys, true);
            plan.add("move", action::Move{read_xy(fields)});
            plan.add_keys(chord_of(texts_in(keys)), keys, false);
        } else if (type == "keypress") {
            plan.add_press(chord_of(texts_in(keys)), keys);
        } else if (type == "type") {
            plan.add_typing(fields.require("text"));
        } else if (type == "wait") {
            plan.add_wait(openai_wait_s);
        } else if (type != "screenshot") {
            throw unknown_action(given,
                                 "click, double_click, drag, keypress, move, screenshot, scroll, type, wait");
        }
    }

    static machine::Button button_in(const Field& field) {
        return field.is("wheel") ? machine::Button::Middle
                                 : field.choice<machine::Button>().value_or(machine::Button::Left);
    }

    const Field call_;
    std::string id_;
    Json checks_ = Json::array();
};

void answer_openai_call(const Json& call, Turn& turn) {
    const std::string name = "The computer call " + Field(call).require("call_id").text(200).value();
    const bool skips = turn.failures.size() > 0;
    // OpenAI wants a screenshot for each call, even for one that is not run.
    const Json look = Json::object({{"type", "screenshot"}});
    Json only_look = Json::object({{"type", "computer_call"}, {"call_id", call["call_id"]}});
    call["action"].is_null() ? only_look.set("actions", Json::array({look})) : only_look.set("action", look);

    const Turn::Answer answer = turn.run(skips ? only_look : call);
    turn.results.push(answer.result);
    if (skips) {
        turn.failures.push(name + " was not run.");
    } else if (answer.failure) {
        turn.failures.push(name + " failed: " + *answer.failure);
    }
}

/// Reports failures to the model in a user message, since OpenAI's result format cannot carry them.
void report_failures(Turn& turn) {
    std::string text;
    for (const Json& failure : turn.failures.items()) {
        text += (text.empty() ? "" : "\n") + failure.as_string();
    }
    if (!text.empty()) {
        turn.results.push(Json::object({{"role", "user"}, {"content", text}}));
    }
}

}  // namespace

const Vendor openai{"openai",       "runOpenAiTool",    make_dialect<OpenAi>,
                    is_openai_call, answer_openai_call, report_failures};

}  // namespace screenhost::api::models
