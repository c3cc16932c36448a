#include <fmt/format.h>

#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// Each write to the database fails as on a full disk: it needs new pages, and SQLite may add none.
struct FullDiskRig : Rig {
    FullDiskRig() {
        store.database.write("CREATE TABLE ballast (bytes BLOB)");
        for (const char* table :
             {"idempotency", "screenshots", "screens", "operations", "history", "commands", "saves"}) {
            for (const char* change : {"INSERT", "UPDATE", "DELETE"}) {
                store.database.write(
                    fmt::format("CREATE TRIGGER full_{0}_{1} BEFORE {1} ON {0} BEGIN INSERT INTO ballast "
                                "VALUES (zeroblob(1000000)); END",
                                table, change));
            }
        }
        store.database.write("PRAGMA max_page_count = 1");
    }

    const std::string command =
        screen.post("/exec", R"({"command": "fill the disk", "wait_s": 0})").ok()["id"].as_string();

    /// The command line and both clients send one with each POST.
    static Headers once(const std::string& key) { return {{"Idempotency-Key", key}}; }

    Json tool(const std::string& name, const std::string& arguments) {
        const Json call =
            Json::object({{"name", name}, {"arguments", Json::parse(arguments).set("screen", id)}});
        return api
            .post("/mcp",
                  Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", call}}))
            .ok()["result"];
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(no_room_to_write, FullDiskRig)

BOOST_AUTO_TEST_CASE(every_way_of_looking_works) {
    screen.get("/screenshot?region=0,0,100,100&screenshot_id=" + shot()).ok();
    screen.get("/accessibility").ok();
    const Json batch =
        screen.post("/actions", R"({"actions": [{"type": "screenshot"}], "tree": "after"})", once("look"))
            .ok();
    BOOST_TEST(batch["results"].at(0)["screenshot"].is_object());
    BOOST_TEST(batch["tree"].is_object());
    BOOST_TEST(tool("look", "{}")["isError"] == false);
    BOOST_TEST(tool("tree", "{}")["isError"] == false);
}

BOOST_AUTO_TEST_CASE(a_stop_works_and_its_repeat_is_replayed_and_a_delete_works) {
    const Json stopped = screen.finish(screen.post("/stop", "{}", once("stop")));
    const Response repeated = screen.post("/stop", "{}", once("stop"));
    BOOST_TEST(repeated.header("Idempotent-Replayed") == "true");
    BOOST_TEST(repeated.ok()["id"] == stopped["id"]);
    screen.finish(screen.del(""));
}

BOOST_AUTO_TEST_CASE(a_call_on_a_screen_that_was_deleted_earlier_reaches_history_once_there_is_room) {
    store.database.write("PRAGMA max_page_count = 1000000");
    screen.finish(screen.del(""));
    pass_time(1s);
    BOOST_TEST(!service->registry.find(screens::Scope::whole_server(), id));

    store.database.write("PRAGMA max_page_count = 1");
    const Response purge = screen.post("/purge");
    purge.ok();
    store.database.write("PRAGMA max_page_count = 1000000");
    pass_time(1s);
    BOOST_TEST(last_history()["request_id"] == purge.header("Request-Id"));
}

BOOST_AUTO_TEST_CASE(a_command_can_be_killed) {
    BOOST_TEST(screen.post("/exec/" + command + "/kill", "{}", once("kill")).ok()["status"] == "killed");
}

BOOST_AUTO_TEST_CASE(mcp_deletes_a_screen) {
    BOOST_TEST(tool("screens", R"({"action": "delete"})")["isError"] == false);
    eventually("the screen to go", [&] { return screen.get("").status == 404; });
}

BOOST_AUTO_TEST_CASE(a_call_that_must_not_run_twice_waits_until_its_key_can_be_stored) {
    vm->take_log();
    // Nothing but the key is in its way.
    for (const char* trigger : {"screens_INSERT", "screens_UPDATE", "commands_INSERT"}) {
        store.database.write(fmt::format("DROP TRIGGER full_{}", trigger));
    }
    BOOST_TEST(screen.post("/click", "{}", once("click")).outcome() == "409 NO_CAPACITY");
    BOOST_TEST(screen.post("/exec", R"({"command": "job", "wait_s": 0})", once("exec")).outcome() ==
               "409 NO_CAPACITY");
    BOOST_TEST(vm->take_log().empty());
    store.database.write("PRAGMA max_page_count = 1000000");
    screen.post("/click", "{}", once("click")).ok();
    BOOST_TEST(vm->take_log() == Log({"click"}));
}

BOOST_AUTO_TEST_SUITE_END()
