#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(kubis_fields, PeopleRig)

BOOST_AUTO_TEST_CASE(a_batch_says_where_its_input_went_and_which_windows_opened) {
    const Json clicked = screen.post("/click", R"({"x": 5, "y": 5})").ok();
    BOOST_TEST(clicked["results"].at(0)["window"]["title"] == "Form");
    BOOST_TEST(clicked["active_window"] == clicked["results"].at(0)["window"]);
    BOOST_TEST(clicked["windows_opened"].size() == 0U);

    std::future<Response> typing = block_with("a");
    vm->desk.open("dialog", 9);
    vm->typing.open();
    const Json typed = typing.get().ok();
    BOOST_TEST(typed["results"].at(0)["window"]["title"] == "Form");
    BOOST_TEST(typed["active_window"]["app"] == "dialog");
    BOOST_TEST(typed["windows_opened"] == Json::array({typed["active_window"]}));
}

BOOST_AUTO_TEST_CASE(rule_8_an_interrupted_batch_names_no_window) {
    std::future<Response> typing = block_with("abc");
    take();
    BOOST_TEST(typing.get().body.find("Form") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_fields_for_billing_and_apps_are_there_and_empty) {
    const Json info = screen.get("").ok();
    BOOST_TEST(info["health"]["observed_at"] == format_time(clock.now()));
    BOOST_TEST((info.has("spend") && info["spend"].is_null() && info["delete_after"].is_null()));
    BOOST_TEST(api.get("/me").ok()["billing"]["state"] == "ok");
    BOOST_TEST(screen.get("/history?actor=app").ok()["data"].size() == 0U);
    screen.finish(screen.post("/stop"));
    BOOST_TEST(screen.get("").ok()["health"]["observed_at"].is_null());
}

BOOST_AUTO_TEST_SUITE_END()
