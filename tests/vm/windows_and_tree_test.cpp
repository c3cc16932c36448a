#include <set>

#include "tests/vm/read_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(reading, ReadScreen)

BOOST_AUTO_TEST_CASE(applications_are_launched_and_their_windows_listed_and_arranged) {
    const auto one = [&](const Json& action) { return act(Json::array({action}))["results"].at(0); };
    const auto windows = [&] { return screen.get("/screenshot?windows=true&size=full").ok()["windows"]; };
    BOOST_TEST(windows().size() == 0U);
    BOOST_TEST(one(Json::parse(R"({"type": "launch", "app": "MOUSEPAD"})"))["app"] == "org.xfce.mousepad");
    await(R"({"window_title": "Mousepad"})");
    const Json editor = windows().at(0)["id"];
    const auto arrange = [&](const std::string& fields) {
        return one(Json::parse(fields).set("type", "window").set("window", editor))["window"];
    };

    const Json placed = arrange(R"({"x": 100, "y": 150, "width": 700, "height": 500})");
    BOOST_TEST(Json::array({placed["x"], placed["y"], placed["width"], placed["height"]}) ==
               Json::array({100, 150, 700, 500}));
    BOOST_TEST(arrange(R"({"state": "maximize"})")["width"] == 1920);
    BOOST_TEST(arrange(R"({"state": "minimize"})")["state"] == "minimized");
    BOOST_TEST(arrange(R"({"state": "restore"})")["state"] == "normal");

    one(Json::parse(R"({"type": "launch", "app": "terminal"})"));
    await(R"({"text": "user@"})");
    act(R"json([{"type": "type", "text": "echo $((6 * 7))-$(cat /proc/self/oom_score_adj)-$PWD-$(ls /proc/self/fd | wc -l)", "enter": true}])json");
    await(R"({"text": "42-0-/home/user-4"})");
    BOOST_TEST(
        has_text(tree("window=all&query=text%7Cterminal")["text"], "window " + editor.as_string() + "\n"));
    std::set<std::string> running;
    for (const Json& app : screen.get("/apps").ok()["data"].items()) {
        running.insert(app["running"] == true ? app["id"].as_string() : "others");
    }
    BOOST_TEST(fmt::format("{}", fmt::join(running, " ")) == "org.xfce.mousepad others xfce4-terminal");

    BOOST_TEST(one(Json::object({{"type", "launch"}, {"app", "editor"}, {"reuse", true}}))["window"]["id"] ==
               editor);
    BOOST_TEST(windows().at(0)["active"] == true);
    arrange(R"({"state": "close"})");
    eventually("the editor to close", [&] { return windows().size() == 1; });
}

BOOST_AUTO_TEST_CASE(each_kind_of_control_is_read_and_worked_by_its_id) {
    const std::string widgets = launch("exec " + install("widgets.py"));
    await_window("Widgets");
    const Json first = tree();
    BOOST_TEST(has_text(first["text"], R"(menu "File")"));
    BOOST_TEST(has_text(first["text"], "1 closed items"));
    BOOST_TEST(has_text(first["text"], "4701 more items"));
    BOOST_TEST(has_text(first["text"], R"(table cell "Row 1")"));
    BOOST_TEST(has_text(first["text"], R"(password text "Password" @)"));
    BOOST_TEST(first.dump().find("hunter2") == std::string::npos);
    BOOST_TEST(first.dump().find("small print") == std::string::npos);

    BOOST_TEST(on("set_value", "City", R"("value": "東京")")["value"] == "東京");
    BOOST_TEST(on("check", "Größer")["checked"] == true);
    BOOST_TEST(on("uncheck", "Größer")["checked"] == false);
    BOOST_TEST(on("set_value", "Count", R"("value": "2.5")")["value"] == "2.5");
    BOOST_TEST(has_text(attempt("select", "Small", R"("option": "Huge")").error()["message"],
                        "Small, Medium, Large"));
    BOOST_TEST(on("select", "Small", R"("option": "lar")")["value"] == "Large");
    BOOST_TEST(on("expand", "More")["expanded"] == true);
    await(R"({"text": "small print"})");
    BOOST_TEST(on("collapse", "More")["expanded"] == false);
    BOOST_TEST(on("invoke", "Export")["invoked"] == "click");
    BOOST_TEST(attempt("click", "Far below").outcome() == "409 ELEMENT_NOT_VISIBLE");
    on("scroll_to", "Far below");
    on("click", "Far below");
    const Json button = element("Vanish")["id"];
    const Json twice =
        screen
            .post("/actions",
                  Json::object(
                      {{"actions", Json::array({Json::object({{"type", "click"}, {"element", button}}),
                                                Json::object({{"type", "settle"}, {"max_ms", 5000}}),
                                                Json::object({{"type", "invoke"}, {"element", button}})})}}))
            .ok();
    BOOST_TEST(twice["results"].at(2)["error"]["code"] == "ELEMENT_GONE");
    BOOST_TEST(screen.get("/exec/" + widgets).ok()["stdout"] ==
               "city 東京\nchecked True\nchecked False\nnumber 2.5\nsize Large\nexported\nfar\nvanished\n");

    const Json marked = screen.get("/screenshot?marks=true&size=full&cursor=false").ok();
    const Json mark = marked["marks"].at(1);
    BOOST_TEST(mark["id"] == element("City")["id"]);
    BOOST_TEST(decode_image(from_base64(marked["data"].as_string()))
                   .at({static_cast<int>(mark["x"].as_int()), static_cast<int>(mark["y"].as_int())}) ==
               0xffe000U);
}

BOOST_AUTO_TEST_CASE(a_hung_application_gives_a_truncated_tree_and_never_gets_a_late_action, *slow) {
    const std::string widgets = launch("exec " + install("widgets.py"));
    await_window("Widgets");
    const Json box = element("Größer")["id"];
    sh("pkill -STOP -f widgets.p[y]");
    BOOST_TEST(screen.get("/accessibility?budget_ms=1500").ok()["truncated"]["reason"] == "app_unresponsive");
    const Response refused = screen.post(
        "/actions",
        Json::object({{"actions", Json::array({Json::object({{"type", "check"}, {"element", box}})})}}));
    BOOST_TEST(
        (refused.outcome() == "503 SCREEN_UNAVAILABLE" && refused.error()["outcome"] == "not_applied"));
    sh("pkill -CONT -f widgets.p[y]");
    BOOST_TEST(element("Größer")["states"].size() == 0U);
    BOOST_TEST(screen.get("/exec/" + widgets).ok()["stdout"] == "");
}

BOOST_AUTO_TEST_CASE(a_guard_keeps_a_click_from_a_window_that_has_opened) {
    const std::string planned_on = screen.get("/screenshot?settle=true").ok()["screenshot_id"].as_string();
    launch("exec xfce4-terminal --title Pop-up --geometry 40x10+800+440");
    await_window("Pop-up");
    const auto click = [&](int x) {
        return screen.post(
            "/click", Json::object({{"x", x}, {"y", 360}, {"guard", true}, {"screenshot_id", planned_on}}));
    };
    BOOST_TEST(click(640).outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(click(1100).status == 200);
}

BOOST_AUTO_TEST_SUITE_END()
