#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct WithModels : PeopleRig {
    Response claude(const std::string& input, const Headers& headers = {}) {
        return screen.post(
            "/tools/anthropic",
            R"({"type": "tool_use", "id": "toolu_1", "name": "computer", "caller": null, "toolset_name": null, "input": )" +
                input + "}",
            headers);
    }
    Response openai(const std::string& rest, const std::string& query = "") {
        return screen.post(
            "/tools/openai" + query,
            R"({"type": "computer_call", "id": "cu_1", "call_id": "call_1", "status": "completed", )" + rest +
                "}");
    }
    Response gemini(const std::string& name, const std::string& arguments, const std::string& query = "") {
        return screen.post("/tools/gemini" + query, R"({"function_call": {"id": null, "name": ")" + name +
                                                        R"(", "args": )" + arguments + R"(}, "text": null})");
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(model_calls, WithModels)

BOOST_AUTO_TEST_CASE(each_vendors_points_keys_and_scroll_units_become_ours) {
    claude(R"({"action": "left_click", "coordinate": [640, 360], "text": "ctrl+shift"})").ok();
    claude(R"({"action": "scroll", "scroll_direction": "up", "scroll_amount": 3})").ok();
    claude(R"({"action": "key", "text": "Down Down"})").ok();
    BOOST_TEST(vm->take_log() == Log({"click 960,540", "scroll 0,-3", "tap ff54", "tap ff54"}));

    openai(
        R"("action": null, "actions": [{"type": "click", "button": "wheel", "x": 100, "y": 100, "keys": null}, {"type": "keypress", "keys": ["CTRL", "+"]},
                 {"type": "keypress", "keys": ["A"]}, {"type": "scroll", "x": 1, "y": 1, "scroll_x": -30, "scroll_y": 520}])",
        "?size=full")
        .ok();
    BOOST_TEST(vm->take_log() == Log({"click 100,100", "tap ffe3+2b", "tap 61", "scroll -1,5"}));

    gemini("click_at", R"({"x": 500, "y": 1000})").ok();
    gemini("scroll_at", R"({"x": 1, "y": 1, "direction": "down"})").ok();
    gemini("scroll", R"({"x": 1, "y": 1, "direction": "left", "intent": "See more."})").ok();
    gemini("hotkey", R"({"keys": ["Control", "add"]})").ok();
    BOOST_TEST(vm->take_log() == Log({"click 960,1079", "scroll 0,6", "scroll -3,0", "tap ffe3+ffab"}));
}

BOOST_AUTO_TEST_CASE(each_result_has_its_vendors_form) {
    const Json dated = claude(R"({"action": "screenshot"})").ok();
    BOOST_TEST(
        (dated["type"] == "tool_result" && dated["tool_use_id"] == "toolu_1" && !dated.has("toolset_name")));
    BOOST_TEST(dated["content"].at(0)["source"]["data"].as_string().starts_with("iVBOR"));
    BOOST_TEST(
        screen
            .post(
                "/tools/anthropic",
                R"({"type": "tool_use", "id": "t", "name": "cursor_position", "toolset_name": "computer", "input": {}})")
            .ok() ==
        Json::parse(
            R"({"type": "tool_result", "tool_use_id": "t", "toolset_name": "computer", "content": [{"type": "text", "text": "X=0,Y=0"}]})"));
    BOOST_TEST(
        screen
            .post(
                "/tools/anthropic",
                R"({"type": "tool_use", "id": "t", "name": "left_click", "toolset_name": "browser", "input": {}})")
            .status == 400);

    const Json item = openai(R"("action": {"type": "screenshot"}, "pending_safety_checks": [])").ok();
    BOOST_TEST((item["call_id"] == "call_1" && !item.has("acknowledged_safety_checks") &&
                !item["output"].has("detail")));
    BOOST_TEST(item["output"]["image_url"].as_string().starts_with("data:image/png;base64,iVBOR"));

    const Json part = gemini("take_screenshot", "null").ok()["functionResponse"];
    BOOST_TEST((part["response"]["url"] == "http://localhost/form" && !part.has("id")));
    BOOST_TEST(part["parts"].at(0)["inlineData"]["mimeType"] == "image/png");
    const Json step =
        screen
            .post("/tools/gemini",
                  R"({"type": "function_call", "id": "f", "name": "list_apps", "arguments": {}})")
            .ok();
    BOOST_TEST((step["type"] == "function_result" && step["call_id"] == "f" &&
                step["result"].at(1)["type"] == "image"));
    BOOST_TEST(Json::parse(step["result"].at(0)["text"].as_string())["apps"].at(1) == "Calculator");
}

BOOST_AUTO_TEST_CASE(a_models_mistake_comes_back_to_the_model_and_nothing_runs) {
    const Json block = claude(R"({"action": "left_click", "coordinate": [1280, 0]})").ok();
    BOOST_TEST((block["is_error"] == true && block["content"].size() == 1 &&
                block["content"].at(0)["type"] == "text"));
    BOOST_TEST(last_history()["result"] == "COORDINATE_OUT_OF_RANGE");
    BOOST_TEST(claude(R"({"action": "fly"})").ok()["is_error"] == true);
    BOOST_TEST(claude(R"({"action": "mouse_move", "coordinate": [1, "2"]})").ok()["content"].at(0)["text"] ==
               "Error: 'input.coordinate[1]' must be a number, without quotes.");

    BOOST_TEST(openai(R"("actions": [{"type": "move", "x": "1", "y": 2}])").error()["details"]["field"] ==
               "actions[0].x");
    const Response refused =
        openai(R"("actions": [{"type": "type", "text": "a"}, {"type": "keypress", "keys": ["NOKEY"]}])");
    BOOST_TEST(refused.outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(refused.json()["result"]["output"].has("image_url"));

    const Json part = gemini("click", R"({"x": 5})").ok()["functionResponse"];
    BOOST_TEST((part["response"]["error"] == "'args.y' is required." && part.has("parts")));
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(a_safety_check_is_acknowledged_only_when_a_person_has_agreed) {
    const std::string checked =
        R"("action": {"type": "type", "text": "a"}, "pending_safety_checks": [{"id": "s", "code": "sensitive_domain"}])";
    const std::string decided =
        R"({"key": "b", "safety_decision": {"decision": "require_confirmation", "explanation": "It pays."}})";
    BOOST_TEST(openai(checked).error()["details"]["field"] == "confirmed");
    BOOST_TEST(gemini("press_key", decided).error()["details"]["field"] == "confirmed");
    BOOST_TEST(vm->take_log().empty());
    BOOST_TEST(openai(checked, "?confirmed=true").ok()["acknowledged_safety_checks"].at(0)["id"] == "s");
    BOOST_TEST(gemini("press_key", decided, "?confirmed=true")
                   .ok()["functionResponse"]["response"]["safety_acknowledgement"] == true);
    BOOST_TEST(vm->take_log() == Log({"type a", "tap 62"}));
    const Json params = last_history()["params"];
    BOOST_TEST(params["query"]["confirmed"] == "true");
    BOOST_TEST(params["function_call"]["name"] == "press_key");
}

BOOST_AUTO_TEST_CASE(a_repeat_runs_nothing_and_has_no_image_during_a_hold) {
    const auto click = [&] {
        return claude(R"({"action": "left_click"})", {{"Idempotency-Key", "once"}})
            .ok()["content"]
            .at(0)["type"];
    };
    BOOST_TEST(click() == "image");
    BOOST_TEST(click() == "image");
    take();
    BOOST_TEST(click() == "text");
    BOOST_TEST(vm->take_log() == Log({"click"}));
}

BOOST_AUTO_TEST_CASE(rules_7_and_12_a_take_over_stops_a_call_and_the_model_must_look_afterwards) {
    vm->typing.close();
    auto typing = queue("/tools/gemini", R"({"name": "type", "args": {"text": "abc", "press_enter": true}})");
    eventually("the typing", [&] { return vm->typing.waiting() > 0; });
    take();
    BOOST_TEST(typing.get().outcome() == "409 CONTROL_HELD");
    vm->typing.open();
    release();
    intervene();
    vm->take_log();
    BOOST_TEST(claude(R"({"action": "left_click"})").ok()["is_error"] == true);
    BOOST_TEST(vm->take_log().empty());
    claude(R"({"action": "screenshot"})").ok();
    BOOST_TEST(!claude(R"({"action": "left_click"})").ok().has("is_error"));
}

BOOST_AUTO_TEST_SUITE_END()
