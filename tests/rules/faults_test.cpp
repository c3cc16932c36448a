#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// The rig's clock says how much time has passed, and the time of day can be set apart from it.
struct SteppedRig : PeopleRig {
    struct TimeOfDay : Clock {
        explicit TimeOfDay(const Clock& passing) : passing(passing) {}
        Time now() const override { return passing.now() + offset.load(); }

        const Clock& passing;
        std::atomic<Millis> offset = 0ms;
    };

    SteppedRig() {
        serve_with(clock);
        pass_time(0s);
        vm->take_log();
    }

    ~SteppedRig() { stop(); }

    void serve_with(const Clock& steady) {
        stop();
        service.emplace(screens::Context{settings, store, host, time_of_day, steady});
        listener.emplace(api::Port("127.0.0.1:" + std::to_string(port)), *service, nullptr);
        await_state("running");
    }

    void set_clock(Millis offset) {
        time_of_day.offset = offset;
        pass_time(0s);
    }

    bool click_is_replayed(const std::string& key) {
        const Response response = screen.post("/click", "{}", {{"Idempotency-Key", key}});
        response.ok();
        return !response.header("Idempotent-Replayed").empty();
    }

    TimeOfDay time_of_day{clock};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(clock_steps, SteppedRig)

BOOST_AUTO_TEST_CASE(a_hold_lasts_its_time_whichever_way_the_clock_is_set) {
    for (const Millis offset : {2h, -2h}) {
        take();
        set_clock(offset);
        pass_time(299s);
        BOOST_TEST(screen.get("/screenshot").outcome() == "409 CONTROL_HELD");
        pass_time(1s);
        BOOST_TEST(control()["held"] == false);
    }
}

BOOST_AUTO_TEST_CASE(a_key_stays_down_for_30_seconds_whichever_way_the_clock_is_set) {
    for (const Millis offset : {2h, -2h}) {
        screen.post("/actions", R"({"actions": [{"type": "key_down", "keys": "a"}]})").ok();
        set_clock(offset);
        pass_time(29s);
        BOOST_TEST(vm->take_log() == Log({"61 down"}));
        pass_time(1s);
        BOOST_TEST(vm->take_log() == Log({"61 up"}));
    }
}

BOOST_AUTO_TEST_CASE(a_clock_that_is_set_forward_does_not_let_a_call_run_twice) {
    BOOST_TEST(!click_is_replayed("before"));
    set_clock(2h);
    BOOST_TEST(click_is_replayed("before"));
    BOOST_TEST(!click_is_replayed("after"));
    // The next process knows nothing of the step.
    serve_with(time_of_day);
    BOOST_TEST(click_is_replayed("after"));
    pass_time(10min);
    BOOST_TEST(!click_is_replayed("after"));
}

BOOST_AUTO_TEST_CASE(a_clock_that_is_wrong_for_a_while_loses_no_history_and_no_idempotency_key) {
    set_clock(-2h);
    BOOST_TEST(!click_is_replayed("meanwhile"));
    const Json row = last_history();
    set_clock(std::chrono::days(365));
    set_clock(0h);
    BOOST_TEST(last_history() == row);
    BOOST_TEST(click_is_replayed("meanwhile"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(full_disk, Rig)

BOOST_AUTO_TEST_CASE(history_gets_its_rows_in_order_once_there_is_room) {
    const Json before = last_history();
    // SQLite takes this to mean no more pages than it has, and each of these rows needs one.
    store.database.write("PRAGMA max_page_count = 1");
    const Json typing = Json::object({{"text", std::string(5000, 'x')}, {"via", "paste"}});
    Log calls;
    for (int count = 0; count < 3; ++count) {
        const Response response = screen.post("/type", typing);
        response.ok();
        calls.push_back(response.header("Request-Id"));
    }
    BOOST_TEST(last_history() == before);

    store.database.write("PRAGMA max_page_count = 1000000");
    pass_time(0s);
    const Json page = screen.get("/history?since=" + before["id"].as_string()).ok();
    Log rows;
    for (const Json& row : page["data"].items()) {
        rows.push_back(row["request_id"].as_string());
    }
    BOOST_TEST(rows == calls);
}

BOOST_AUTO_TEST_SUITE_END()
