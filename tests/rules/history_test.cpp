#include "common/text.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(history, Rig)

BOOST_AUTO_TEST_CASE(a_call_is_a_row_with_its_caller_run_and_image) {
    const Response reply =
        screen.post("/actions", R"({"screenshot": "after", "actions": [{"type": "click", "x": 4, "y": 2},
                                                       {"type": "type", "text": "héllo"}, {"type": "key", "keys": "enter"}]})",
                    {{"Kubi-Run", "run 1"}});
    const Json row = last_history();
    BOOST_TEST(row["summary"] == "click (4, 2); type 5 chars; key enter");
    BOOST_TEST(row["params"]["actions"].at(1)["text"] == "héllo");
    BOOST_TEST(row["actor"]["credential_name"] == "tests");
    BOOST_TEST(row["request_id"] == reply.header("Request-Id"));
    BOOST_TEST(row["screenshot_saved"] == true);
    BOOST_TEST((screen.get("/screenshots/" + row["screenshot_id"].as_string()).body ==
                from_base64(reply.ok()["screenshot"]["data"].as_string())));
    BOOST_TEST(api.on(create()).get("/screenshots/" + row["screenshot_id"].as_string()).status == 404);
    BOOST_TEST(screen.get("/history?run=run%201").ok()["data"] == Json::array({row}));
}

BOOST_AUTO_TEST_CASE(refused_calls_are_rows_too) {
    screen.post("/click").ok();
    screen.post("/click", R"({"x": 9000, "y": 0})");
    screen.with_key(make_key({store::Permission::Read})).post("/click");
    const Json errors = screen.get("/history?errors_only=true&actor=api_key").ok()["data"];
    BOOST_TEST_REQUIRE(errors.size() == 2U);
    BOOST_TEST(errors.at(0)["result"] == "PERMISSION_DENIED");
    BOOST_TEST(errors.at(1)["result"] == "COORDINATE_OUT_OF_RANGE");
}

BOOST_AUTO_TEST_CASE(since_follows_new_rows_oldest_first) {
    eventually("the first row", [&] { return last_history()["kind"] == "screen.created"; });
    const std::string path = "/history?since=" + last_history()["id"].as_string();
    auto waiting = std::async(std::launch::async, [&, client = screen]() mutable {
        return client.get(path + "&wait_s=25&limit=1").ok();
    });
    screen.post("/click").ok();
    shot();
    BOOST_TEST(waiting.get()["data"].at(0)["operation"] == "click");
    const Json next = screen.get(path + "&limit=1").ok()["next"];
    BOOST_TEST(screen.get(path + "&after=" + next.as_string()).ok()["data"].at(0)["operation"] ==
               "getScreenshot");
}

BOOST_AUTO_TEST_CASE(env_values_stdin_and_undetailed_text_are_never_stored) {
    screen
        .post("/exec", R"({"command": "x", "env": {"TOKEN": "hush-1"}, "stdin": "hush-2", "wait_s": 0})",
              {{"Idempotency-Key", "a"}})
        .ok();
    BOOST_TEST(last_history()["params"]["env"].has("TOKEN"));
    BOOST_TEST(screen.post("/exec", R"({"command": "x", "Env": {"TOKEN": "hush-3"}})").status == 400);
    screen.patch("", R"({"history_detail": false})").ok();
    screen.post("/exec", R"({"command": "hush-4", "wait_s": 0})").ok();
    screen.post("/type", R"({"text": "hush-5", "screenshot": "after"})", {{"Idempotency-Key", "b"}}).ok();
    BOOST_TEST(last_history()["params"].is_null());
    BOOST_TEST(last_history()["screenshot_saved"] == false);
    BOOST_TEST(std::filesystem::is_empty(folder.path() / "screenshots"));
    for (const char* file : {"screenhost.db", "screenhost.db-wal"}) {
        BOOST_TEST(read_file(folder.path() / file).find("hush-") == std::string::npos);
    }
}

BOOST_AUTO_TEST_CASE(the_oldest_images_make_room_and_rows_go_after_30_days) {
    const std::string first = shot();
    const std::string second = screen.get("/screenshot?size=640x360").ok()["screenshot_id"].as_string();
    store.pictures.prune(Time(), std::ssize(screen.get("/screenshots/" + second).body));
    BOOST_TEST(screen.get("/screenshots/" + first).outcome() == "404 NOT_FOUND");
    pass_time(30 * 24h);
    BOOST_TEST(screen.get("/screenshots/" + second).status == 200);
    pass_time(1s);
    BOOST_TEST(screen.get("/history").ok()["data"].size() == 0U);
    BOOST_TEST(std::filesystem::is_empty(folder.path() / "screenshots"));
}

BOOST_AUTO_TEST_SUITE_END()
