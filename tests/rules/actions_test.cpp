#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(actions, Rig)

BOOST_AUTO_TEST_CASE(points_are_scaled_from_the_space_or_the_named_screenshot) {
    screen.post("/click", R"({"x": 0, "y": 719})").ok();
    screen.post("/click", R"({"x": 500, "y": 999, "space": [1000, 1000]})").ok();
    const Json small = screen.get("/screenshot?size=640x360").ok()["screenshot_id"];
    BOOST_TEST(
        screen.post("/click", Json::object({{"screenshot_id", small}, {"space", Json::array({10, 10})}}))
            .status == 400);
    const Json zoom =
        screen.get("/screenshot?region=0,0,64,36&screenshot_id=" + small.as_string()).ok()["screenshot_id"];
    BOOST_TEST(screen.post("/click", Json::object({{"x", 100}, {"y", 100}, {"screenshot_id", zoom}}))
                   .ok()["space"] == Json::array({640, 360}));
    screen.post("/scroll", R"({"dx": -20, "dy": 260, "unit": "px"})").ok();
    BOOST_TEST(vm->take_log() == Log({"click 0,1079", "click 960,1079", "click 301,301", "scroll -1,3"}));
}

BOOST_AUTO_TEST_CASE(a_batch_is_checked_whole_before_anything_runs) {
    const Response outside =
        screen.post("/actions", R"({"actions": [{"type": "click"}, {"type": "move", "x": 1280, "y": 0}]})");
    BOOST_TEST(outside.outcome() == "400 COORDINATE_OUT_OF_RANGE");
    BOOST_TEST(outside.error()["details"]["field"] == "actions[1].x");
    BOOST_TEST(screen.post("/drag", R"({"path": [[0, 0], [5, -1]]})").outcome() ==
               "400 COORDINATE_OUT_OF_RANGE");
    BOOST_TEST(
        screen
            .post(
                "/actions",
                R"({"actions": [{"type": "click"}, {"type": "wait", "ms": 20000}, {"type": "wait", "ms": 9000}]})")
            .outcome() == "400 BATCH_TOO_LONG");
    BOOST_TEST(
        screen
            .post(
                "/actions",
                R"({"screenshot": "after", "actions": [{"type": "click"}, {"type": "screenshot"}, {"type": "screenshot"},
                                           {"type": "screenshot"}, {"type": "screenshot"}]})")
            .outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_15_input_calls_run_in_order_of_arrival_and_never_interleave) {
    std::vector<std::future<Response>> replies;
    replies.push_back(block_with("00"));
    Log expected(2, "type 0");
    for (char digit = '1'; digit <= '7'; ++digit) {
        replies.push_back(queue("/type", Json::object({{"text", std::string(3, digit)}})));
        expected.insert(expected.end(), 3, std::string("type ") + digit);
    }
    vm->typing.open();
    for (auto& reply : replies) {
        BOOST_TEST(reply.get().ok()["status"] == "completed");
    }
    BOOST_TEST(vm->take_log() == expected);
}

BOOST_AUTO_TEST_CASE(rule_15_a_call_that_cannot_start_in_time_is_refused_as_retryable) {
    auto first = block_with("a");
    const Response late = screen.post(
        "/actions",
        R"({"actions": [{"type": "click"}, {"type": "wait", "ms": 20000}, {"type": "wait", "ms": 7500}]})");
    BOOST_TEST(late.outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(late.error()["retryable"] == true);
    BOOST_TEST(late.error()["outcome"] == "not_applied");
    vm->typing.open();
    first.get().ok();
    BOOST_TEST(vm->take_log() == Log({"type a"}));
}

BOOST_AUTO_TEST_CASE(rule_15_busy_input_delays_no_screenshot_command_or_other_screen) {
    Client other = api.on(create());
    auto first = block_with("a");
    BOOST_TEST(other.post("/type", R"({"text": "b"})").status == 200);
    BOOST_TEST(screen.get("/screenshot").status == 200);
    BOOST_TEST(screen.post("/exec", R"({"command": "x", "wait_s": 0})").status == 202);
    BOOST_TEST(screen.post("/click", "{").status == 400);
    BOOST_TEST(vm->typing.waiting() == 1);
    vm->typing.open();
    first.get().ok();
}

BOOST_AUTO_TEST_CASE(staleness_is_judged_when_the_turn_comes) {
    const std::string before = shot();
    auto first = block_with("a");
    const std::string during = shot();
    auto second = queue("/click", Json::object({{"screenshot_id", before}}));
    vm->typing.open();
    first.get().ok();
    const Response stale = second.get();
    BOOST_TEST(stale.outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(stale.error()["details"] == Json::parse(R"({"acted_since": 1, "restarted": false})"));
    BOOST_TEST(screen.post("/click", Json::object({{"screenshot_id", during}})).outcome() ==
               "409 STALE_OBSERVATION");
    const Json after =
        screen.post("/click", Json::object({{"screenshot_id", shot()}, {"screenshot", "after"}}))
            .ok()["screenshot"];
    BOOST_TEST(screen.post("/click", Json::object({{"screenshot_id", after["screenshot_id"]}})).status ==
               200);
}

BOOST_AUTO_TEST_CASE(staleness_outlives_the_server_and_notices_a_reboot) {
    const std::string old = shot();
    screen.post("/click").ok();
    const std::string fresh = shot();
    restart();
    BOOST_TEST(screen.post("/click", Json::object({{"screenshot_id", old}})).outcome() ==
               "409 STALE_OBSERVATION");
    BOOST_TEST(
        screen
            .post("/actions", Json::object({{"screenshot_id", fresh},
                                            {"actions", Json::parse(R"([{"type": "cursor_position"}])")}}))
            .status == 200);
    screen.finish(screen.post("/restart"));
    BOOST_TEST(
        screen.post("/click", Json::object({{"screenshot_id", fresh}})).error()["details"]["restarted"] ==
        true);
}

BOOST_AUTO_TEST_CASE(if_changed_sends_an_image_only_after_a_change) {
    const auto click = [&](const std::string& seen) {
        return screen.post("/click", Json::object({{"screenshot_id", seen}, {"screenshot", "if_changed"}}))
            .ok();
    };
    const Json same = click(shot());
    BOOST_TEST(same["screenshot_unchanged"] == true);
    BOOST_TEST(same["screenshot"].is_null());
    BOOST_TEST(same["results"].at(0)["screen_changed"] == false);
    const std::string seen = shot();
    vm->paint(200);
    BOOST_TEST(click(seen)["screenshot"].is_object());
    BOOST_TEST(!screen.post("/click").ok()["results"].at(0).has("screen_changed"));
}

BOOST_AUTO_TEST_CASE(held_keys_and_buttons_let_go_after_30_seconds) {
    screen.post("/actions", R"({"actions": [{"type": "key_down", "keys": "a"}, {"type": "mouse_down"}]})")
        .ok();
    pass_time(29s);
    BOOST_TEST(vm->take_log() == Log({"61 down", "left down"}));
    pass_time(1s);
    BOOST_TEST(vm->take_log() == Log({"61 up", "left up"}));
    screen.post("/actions", R"({"actions": [{"type": "key_down", "keys": "a"}]})").ok();
    restart();
    pass_time(0s);
    BOOST_TEST(vm->take_log() == Log({"61 down", "release all"}));
}

BOOST_AUTO_TEST_CASE(a_failure_stops_the_batch_and_leaves_no_key_down) {
    vm->typing.close();
    auto reply = queue(
        "/actions",
        R"({"actions": [{"type": "key_down", "keys": "a"}, {"type": "type", "text": "b"}, {"type": "key_up", "keys": "a"}]})");
    eventually("typing to begin", [&] { return vm->typing.waiting() > 0; });
    vm->input_fails = true;
    vm->typing.open();
    const Json partial = reply.get().ok();
    BOOST_TEST(partial["status"] == "partial");
    BOOST_TEST(partial["results"].at(1)["typed_chars"] == 0);
    BOOST_TEST(partial["results"].at(2)["status"] == "not_executed");
    BOOST_TEST(screen.post("/click").outcome() == "503 SCREEN_UNAVAILABLE");
    vm->input_fails = false;
    pass_time(0s);
    BOOST_TEST(vm->take_log() == Log({"61 down", "release all"}));
}

BOOST_AUTO_TEST_CASE(stopping_a_screen_ends_its_running_and_queued_calls) {
    auto running = block_with("abc");
    auto queued = queue("/click", "{}");
    screen.finish(screen.post("/stop"));
    BOOST_TEST(running.get().ok()["status"] == "partial");
    BOOST_TEST(queued.get().outcome() == "409 SCREEN_NOT_RUNNING");
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_SUITE_END()
