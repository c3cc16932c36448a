#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct AskingForHelp : PeopleRig {
    Json handover(const Json& earlier = {}) {
        return screen.get("/handover" + (earlier.is_null() ? "" : "?cursor=" + earlier["cursor"].as_string()))
            .ok();
    }

    std::string told_over_mcp() {
        const Json reply = api.post("/mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
            "params": {"name": "wait_for_control", "arguments": {}}})")
                               .ok();
        return reply["result"]["content"].at(0)["text"].as_string();
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(handovers, AskingForHelp)

BOOST_AUTO_TEST_CASE(the_answer_says_whether_a_person_has_not_come_is_there_or_has_gone) {
    screen.post("/viewer", "{}").ok();
    BOOST_TEST(handover()["status"] == "not_taken");
    take();
    BOOST_TEST(handover()["status"] == "held");
    release();
    const Json gone = handover();
    BOOST_TEST(gone["status"] == "released");
    BOOST_TEST(gone["summary"] == "dana released control");
    BOOST_TEST(handover(gone)["status"] == "not_taken");
}

BOOST_AUTO_TEST_CASE(a_wait_lasts_through_the_coming_and_ends_at_the_going) {
    screen.post("/viewer", "{}").ok();
    auto waiting = std::async(std::launch::async, [this] { return told_over_mcp(); });
    take();
    release();
    BOOST_TEST(waiting.get().starts_with("A person took control, and has handed it back"));
}

BOOST_AUTO_TEST_CASE(a_hold_between_two_polls_is_seen_after_other_calls_and_a_restart) {
    const Json first = handover();
    take();
    release();
    screen.post("/viewer", "{}").ok();
    restart();
    BOOST_TEST(handover(first)["status"] == "released");
}

BOOST_AUTO_TEST_CASE(a_hold_from_before_the_request_does_not_count) {
    take();
    release();
    BOOST_TEST(screen.with_key(make_key({store::Permission::Read})).get("/handover").ok()["status"] ==
               "not_taken");
    screen.post("/viewer", "{}").ok();
    BOOST_TEST(handover()["status"] == "not_taken");
}

BOOST_AUTO_TEST_CASE(a_key_that_met_a_hold_hears_of_its_end) {
    Client other = screen.with_key(make_key({store::Permission::Read}));
    take();
    BOOST_TEST(other.get("/screenshot").outcome() == "409 CONTROL_HELD");
    release();
    shot();
    BOOST_TEST(other.get("/handover").ok()["status"] == "released");
}

BOOST_AUTO_TEST_CASE(a_hold_that_times_out_is_no_hand_back) {
    take();
    pass_time(settings.control_idle + 1s);
    eventually("the hold to lapse", [&] { return handover()["status"] == "lapsed"; });
    BOOST_TEST(told_over_mcp().starts_with("A person took control, but did not hand it back"));
}

BOOST_AUTO_TEST_SUITE_END()
