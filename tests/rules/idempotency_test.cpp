#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(idempotency, Rig)

const Headers once = {{"Idempotency-Key", "the-key"}};

BOOST_AUTO_TEST_CASE(a_repeat_gets_the_stored_reply_and_a_fresh_screenshot) {
    const Response first = screen.post("/click", R"({"x": 1, "y": 1, "screenshot": "after"})", once);
    restart();
    const Response second = screen.post("/click", R"({"screenshot":"after","y":1,"x":1})", once);
    BOOST_TEST(first.header("Idempotent-Replayed").empty());
    BOOST_TEST(second.header("Idempotent-Replayed") == "true");
    // Windows' titles are part of the desktop, which is never stored.
    BOOST_TEST(!second.ok()["results"].at(0).has("window"));
    BOOST_TEST(second.ok()["results"].at(0).deep_copy().set(
                   "window", first.ok()["results"].at(0)["window"]) == first.ok()["results"].at(0));
    BOOST_TEST(second.ok()["screenshot"]["screenshot_id"].as_string() !=
               first.ok()["screenshot"]["screenshot_id"].as_string());
    BOOST_TEST(screen.post("/click", R"({"x": 2, "y": 1})", once).outcome() == "422 IDEMPOTENCY_KEY_REUSED");
    BOOST_TEST(vm->take_log().size() == 1U);
}

BOOST_AUTO_TEST_CASE(keys_belong_to_their_caller) {
    screen.post("/click", "{}", once).ok();
    BOOST_TEST(screen.with_key(make_key({store::Permission::Control}))
                   .post("/click", "{}", once)
                   .header("Idempotent-Replayed")
                   .empty());
    BOOST_TEST(vm->take_log().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_repeat_of_a_call_that_still_runs_is_told_to_wait) {
    auto first = block_with("a", once);
    BOOST_TEST(screen.post("/type", R"({"text": "a"})", once).outcome() == "409 IDEMPOTENCY_KEY_IN_USE");
    vm->typing.open();
    first.get().ok();
    BOOST_TEST(vm->take_log() == Log({"type a"}));
}

BOOST_AUTO_TEST_CASE(a_call_that_was_not_applied_can_be_repeated) {
    vm->input_fails = true;
    BOOST_TEST(screen.post("/click", "{}", once).status == 503);
    vm->input_fails = false;
    BOOST_TEST(screen.post("/click", "{}", once).header("Idempotent-Replayed").empty());
    BOOST_TEST(vm->take_log() == Log({"click"}));
}

BOOST_AUTO_TEST_CASE(input_is_remembered_for_10_minutes_and_lifecycle_calls_for_a_day) {
    const Headers create_once = {{"Idempotency-Key", "create"}};
    const Response created = api.post("/screens", "{}", create_once);
    screen.post("/click", "{}", once).ok();
    pass_time(10min);
    screen.post("/click", "{}", once).ok();
    BOOST_TEST(vm->take_log().size() == 2U);
    const Response again = api.post("/screens", "{}", create_once);
    BOOST_TEST(again.status == 202);
    BOOST_TEST(again.header("Location") == created.header("Location"));
    pass_time(24h);
    BOOST_TEST(api.post("/screens", "{}", create_once).header("Location") != created.header("Location"));
}

BOOST_AUTO_TEST_SUITE_END()
