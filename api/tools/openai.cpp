#include "api/tools/dialect.hpp"

namespace screenhost::api::tools {
namespace {

constexpr std::size_t max_openai_actions = 50;
constexpr double openai_wait_s = 2;

/// The tools computer_use_preview, with one `action`, and computer, with `actions`.
class OpenAi final : public Dialect {
public:
    explicit OpenAi(Json call) : call_(std::move(call), "", Notation::Json) {
        if (call_["type"].text(40) != "computer_call") {
            throw invalid("body", Problem::Malformed,
                          "Send one 'computer_call' item, as the model's API gave it.");
        }
        id_ = call_.require("call_id").text(200).value();
        for (const Field& check : call_["pending_safety_checks"].list(0, 100)) {
            checks_.push(check.json());
        }
    }

    std::optional<std::string> concern() const override {
        return checks_.size() > 0 ? std::optional(checks_.dump()) : std::nullopt;
    }

    Plan plan(Size /*picture*/) override {
        Plan plan;
        for (const Field& each : call_["action"] ? std::vector{call_["action"]}
                                                 : call_.require("actions").list(1, max_openai_actions)) {
            Fields fields = each.object();
            add(plan, fields);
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
        // Otherwise the picture may be scaled, and the model's points with it. The preview has no such field.
        if (call_.json()["action"].is_null()) {
            result["output"].set("detail", "original");
        }
    }

private:
    static void add(Plan& plan, Fields& fields) {
        const Field given = fields.require("type");
        const std::string type = given.text(40).value();
        const std::vector<std::string> keys = texts_in(fields["keys"]);
        const auto at = [&](Json action) {
            const Field x = fields.require("x");
            return aimed(std::move(action), x, fields.require("y"));
        };
        const auto push_holding = [&](Json action) { plan.actions.push(hold(action, keys, fields["keys"])); };
        if (type == "click") {
            push_holding(at(action(
                "click",
                {{"button", fields["button"].json() == "wheel" ? "middle" : fields["button"].json()}})));
        } else if (type == "double_click") {
            push_holding(at(action("click", {{"count", 2}})));
        } else if (type == "scroll") {
            push_holding(at(action(
                "scroll",
                {{"dx", fields["scroll_x"].json()}, {"dy", fields["scroll_y"].json()}, {"unit", "px"}})));
        } else if (type == "drag") {
            push_holding(action(
                "drag", {{"path", Json::array_of(fields.require("path").list(2, 100), [](const Field& point) {
                              return point.json().is_array()
                                         ? point.json()
                                         : Json::array({point.json()["x"], point.json()["y"]});
                          })}}));
        } else if (type == "move" && keys.empty()) {
            plan.actions.push(at(action("move")));
        } else if (type == "move") {
            plan.actions.push(action("key_down", {{"keys", chord_of(keys)}}))
                .push(at(action("move")))
                .push(action("key_up", {{"keys", chord_of(keys)}}));
        } else if (type == "keypress") {
            plan.actions.push(action("key", {{"keys", chord_of(keys)}}));
        } else if (type == "type") {
            add_typing(plan, fields.require("text"));
        } else if (type == "wait") {
            add_wait(plan, openai_wait_s);
        } else if (type != "screenshot") {
            throw unknown_action(given,
                                 "click, double_click, drag, keypress, move, screenshot, scroll, type, wait");
        }
    }

    Fields call_;
    std::string id_;
    Json checks_ = Json::array();
};

}  // namespace

std::unique_ptr<Dialect> read_openai(const Json& call) {
    return std::make_unique<OpenAi>(call);
}

}  // namespace screenhost::api::tools
