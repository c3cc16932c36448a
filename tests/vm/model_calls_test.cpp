// The tests are scripts of each vendor's calls, with every action of every version. Each vendor sends the
// same form.

#include <boost/algorithm/string/replace.hpp>

#include "tests/vm/read_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct ScriptedModel : InBrowser {
    /// In a call, "@Name" stands for the middle of that element. Points on the pad are its left, middle and
    /// right.
    void learn_points(Size space, const char* form) {
        const auto add = [&](const std::string& name, const Json& box, int sixths) {
            places["@" + name] =
                fmt::format(fmt::runtime(form),
                            (box["x"].as_int() + box["width"].as_int() * sixths / 6) * space.width / 1280,
                            (box["y"].as_int() + box["height"].as_int() / 2) * space.height / 720);
        };
        for (const char* name : {"Name", "Gift", "Send"}) {
            add(name, element(name), 3);
        }
        const Json pad = element("Pad");
        add("left", pad, 1);
        add("middle", pad, 3);
        add("right", pad, 5);
    }

    Json send(const std::string& vendor, std::string call) {
        for (const auto& [name, place] : places) {
            boost::replace_all(call, name, place);
        }
        Json result = screen.post("/tools/" + vendor, call).ok();
        BOOST_TEST_REQUIRE(last_result() == "ok", call + " gave " + clip(result.dump(), 500));
        return result;
    }

    Json last_result() { return screen.get("/history?limit=1").ok()["data"].at(0)["result"]; }

    void expect_order(const std::string& events) {
        BOOST_TEST(sent() == "name=Zoë\nsize=Small\ngift=on\nseen=" + events + "\n");
    }

    std::map<std::string, std::string> places;
};

/// Gemini has two shapes of call.
struct ScriptedGemini : ScriptedModel {
    Json part(const std::string& name, const std::string& arguments = "") {
        return send("gemini", R"({"functionCall": {"name": ")" + name + R"(", "args": {)" + arguments +
                                  "}}}")["functionResponse"]["response"];
    }

    Json step(const std::string& name, const std::string& arguments = "") {
        return send("gemini", R"({"type": "function_call", "id": "f1", "name": ")" + name +
                                  R"(", "arguments": {)" + arguments + "}}");
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(scripted_models, ScriptedModel)

BOOST_AUTO_TEST_CASE(anthropic) {
    learn_points({1280, 720}, "[{}, {}]");
    const auto dated = [&](const std::string& input) {
        return send("anthropic",
                    R"({"type": "tool_use", "id": "toolu_1", "name": "computer", "input": {)" + input + "}}");
    };
    const auto toolset = [&](const std::string& name, const std::string& input) {
        return send("anthropic",
                    R"({"type": "tool_use", "id": "toolu_2", "toolset_name": "computer", "name": ")" + name +
                        R"(", "input": {)" + input + "}}");
    };
    const auto picture = [](const Json& result) {
        return decode_image(from_base64(result["content"].at(0)["source"]["data"].as_string())).size;
    };
    BOOST_TEST((picture(dated(R"("action": "screenshot")")) == Size{1280, 720}));
    BOOST_TEST((picture(dated(R"("action": "zoom", "region": [0, 100, 200, 300])")) == Size{720, 720}));
    dated(R"("action": "mouse_move", "coordinate": @left)");
    const Json left = Json::parse(places["@left"]);
    BOOST_TEST(dated(R"("action": "cursor_position")")["content"].at(0)["text"] ==
               fmt::format("X={},Y={}", left.at(0).as_int(), left.at(1).as_int()));
    dated(R"("action": "left_click_drag", "coordinate": @middle)");
    toolset("left_click_drag", R"("start_coordinate": @left, "coordinate": @right)");
    dated(R"("action": "right_click")");
    toolset("middle_click", R"("coordinate": @left)");
    dated(R"("action": "double_click", "coordinate": @middle, "key": "shift")");
    toolset("scroll", R"("coordinate": @left, "scroll_direction": "down", "scroll_amount": 2)");
    dated(R"("action": "scroll", "scroll_direction": "right", "scroll_amount": 1)");
    toolset("hold_key", R"("text": "F2", "duration": 0.2)");
    toolset("key", R"("text": "f8", "repeat": 2)");
    dated(R"("action": "triple_click", "coordinate": @Name)");
    toolset("type", R"("text": "Zoë")");
    toolset("wait", R"("duration": 0.5)");
    toolset("mouse_move", R"("coordinate": @Gift)");
    toolset("left_mouse_down", "");
    dated(R"("action": "left_mouse_up")");
    toolset("left_click", R"("coordinate": @Send)");
    expect_order(
        "F2,F8,button 0 x1,button 0 x1 shift,button 0 x2 shift,button 1 x1,button 2 x1,drag,long "
        "drag,move,wheel down,wheel right");
}

BOOST_AUTO_TEST_CASE(openai) {
    learn_points({1280, 720}, R"("x": {}, "y": {})");
    const auto call = [&](const std::string& rest) {
        return send("openai",
                    R"({"type": "computer_call", "call_id": "call_1", "status": "completed", )" + rest + "}");
    };
    const std::string url =
        call(R"("action": {"type": "screenshot"}, "pending_safety_checks": [])")["output"]["image_url"]
            .as_string();
    BOOST_TEST((decode_image(from_base64(url.substr(url.find(',') + 1))).size == Size{1280, 720}));
    call(R"("action": {"type": "move", @left})");
    call(
        R"("actions": [{"type": "drag", "path": [{@left}, {@middle}, {@right}]}, {"type": "click", "button": "wheel", @left},
                        {"type": "click", "button": "right", @middle}, {"type": "double_click", @right, "keys": ["SHIFT"]},
                        {"type": "scroll", @left, "scroll_x": 0, "scroll_y": 250}, {"type": "keypress", "keys": ["F2"]}, {"type": "wait"}])");
    call(
        R"("actions": [{"type": "click", "button": "left", @Name}, {"type": "keypress", "keys": ["CTRL", "A"]}, {"type": "type", "text": "Zoë"},
                        {"type": "click", "button": "left", @Gift}, {"type": "click", "button": "left", @Send}])");
    expect_order(
        "F2,button 0 x1,button 0 x1 shift,button 0 x2 shift,button 1 x1,button 2 x1,long drag,move,wheel "
        "down");
}

BOOST_FIXTURE_TEST_CASE(gemini_finds_its_way_between_pages, ScriptedGemini, *slow) {
    const auto arrive = [&](const std::string& url) {
        eventually(url, [&] { return part("take_screenshot")["url"] == url; });
    };
    BOOST_TEST(part("open_web_browser")["url"] == "http://localhost:8000/");
    // The search stays within the guest, so this is the browser's error page.
    sh("echo 127.0.0.1 www.google.com | sudo tee -a /etc/hosts");
    const Json searched =
        screen.post("/tools/gemini", R"({"functionCall": {"name": "search", "args": {}}})").ok();
    BOOST_TEST(has_text(searched["functionResponse"]["response"].dump(), "could not open that URL"));
    arrive("https://www.google.com/");
    part("go_back");
    arrive("http://localhost:8000/");
    part("go_forward");
    arrive("https://www.google.com/");
    part("navigate", R"("url": "http://localhost:8000/again")");
    arrive("http://localhost:8000/again");
    part("wait_5_seconds");
}

BOOST_FIXTURE_TEST_CASE(gemini, ScriptedGemini) {
    learn_points({1000, 1000}, R"("x": {}, "y": {})");
    BOOST_TEST(has_text(part("list_apps")["apps"].dump(), "Chromium"));
    step("open_app", R"("app_name": "Chromium")");

    const Json left = Json::parse("{" + places["@left"] + "}");
    const Json right = Json::parse("{" + places["@right"] + "}");
    part("hover_at", "@left");
    step("drag_and_drop",
         fmt::format(R"("start_x": {}, "start_y": {}, "end_x": {}, "end_y": {})", left["x"].dump(),
                     left["y"].dump(), right["x"].dump(), right["y"].dump()));
    step("mouse_down", "@left");
    step("move", "@right");
    step("mouse_up", "@middle");
    step("middle_click", "@left");
    step("right_click", "@right");
    step("key_down", R"("key": "Shift")");
    step("double_click", "@middle");
    step("key_up", R"("key": "Shift")");
    step("triple_click", "@left");
    part("scroll_at", R"(@left, "direction": "down", "magnitude": 300)");
    step("scroll", R"(@left, "direction": "right")");
    part("scroll_document", R"("direction": "up")");
    part("key_combination", R"("keys": "Shift+F2")");
    step("hotkey", R"("keys": ["Shift", "F8"])");
    step("press_key", R"("key": "f9")");
    part("type_text_at", R"(@Name, "text": "Zo")");
    step("type", R"("text": "ë")");
    step("wait");
    step("long_press", R"(@Gift, "seconds": 1)");
    step("click", "@right");
    part("click_at", "@Send");
    expect_order(
        "F2,F8,F9,PageUp,button 0 x1,button 0 x1 shift,button 0 x2,button 0 x2 shift,button 0 x3,button 1 "
        "x1,button 2 x1,drag,long drag,move,wheel down,wheel right");
}

BOOST_AUTO_TEST_SUITE_END()
