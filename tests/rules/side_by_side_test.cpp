#include "common/scope_guard.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// The rig's screen has a snapshot. Another screen, which is stopped, has a snapshot too.
struct TwoScreensRig : Rig {
    TwoScreensRig() { other.finish(other.post("/stop")); }

    static std::future<Response> in_background(const Client& client,
                                               const std::function<Response(Client&)>& call) {
        return std::async(std::launch::async, [own = client, call]() mutable { return call(own); });
    }

    /// Blocks the removal that `remove` leads to, and has the other screen's operations run to their ends
    /// meanwhile.
    void check_others_go_on(const std::function<void()>& remove) {
        host.removing.close();
        std::future<void> removal = std::async(std::launch::async, remove);
        const ScopeGuard unblock([&] { host.removing.open(); });
        eventually("the removal to begin", [&] { return host.removing.waiting() == 1; });
        store.database.write("PRAGMA max_page_count = 1000000");
        host.saves_fail = false;

        create();
        other.finish(other.post("/start"));
        other.finish(other.post("/reset", others_snapshot));
        other.finish(other.post("/fork"));
        other.finish(other.post("/fork", others_snapshot));
        api.finish(api.post("/templates", Json::object({{"screen_id", other_id}, {"name", "t"}})));
        BOOST_TEST(host.removing.waiting() == 1);
        host.removing.open();
        removal.get();
    }

    void delete_snapshot() { BOOST_TEST(own.del("/snapshots/" + snapshot).status == 204); }

    /// The client for calls from a second thread.
    Client own = api.on(id);
    const std::string snapshot = screen.finish(screen.post("/snapshots"))["snapshot_id"].as_string();
    const std::string other_id = create();
    Client other = api.on(other_id);
    const Json others_snapshot =
        Json::object({{"snapshot_id", other.finish(other.post("/snapshots"))["snapshot_id"]}});
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(side_by_side, TwoScreensRig)

BOOST_AUTO_TEST_CASE(deleting_a_snapshot_delays_no_other_screen) {
    check_others_go_on([&] { delete_snapshot(); });
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(deleting_a_snapshot_on_a_full_disk_delays_no_other_screen) {
    store.database.write("CREATE TABLE ballast (bytes BLOB)");
    store.database.write(
        "CREATE TRIGGER full BEFORE UPDATE ON saves BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); "
        "END");
    store.database.write("PRAGMA max_page_count = 1");
    check_others_go_on([&] { delete_snapshot(); });
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(the_sweep_of_a_half_deleted_snapshot_delays_no_other_screen) {
    store::SaveRow row = store.saves.find(snapshot).value();
    row.state = store::SaveState::Deleting;
    store.saves.put(row);
    check_others_go_on([&] { service->sweep(); });
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(a_purge_delays_no_other_screen) {
    screen.finish(screen.del(""));
    check_others_go_on([&] { own.post("/purge").ok(); });
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(the_purge_of_an_expired_disk_delays_no_other_screen) {
    screen.finish(screen.del(""));
    clock.advance(std::chrono::days(settings.keep_deleted_days));
    check_others_go_on([&] { service->sweep(); });
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(clearing_up_after_a_failed_save_delays_no_other_screen) {
    host.saves_fail = true;
    check_others_go_on([&] { BOOST_TEST(own.await(own.post("/snapshots"))["status"] == "failed"); });
}

BOOST_AUTO_TEST_CASE(a_snapshot_stays_until_a_fork_has_copied_it) {
    const Json choice = Json::object({{"snapshot_id", snapshot}});
    host.copying.close();
    std::future<Response> forking =
        in_background(screen, [&](Client& client) { return client.post("/fork", choice); });
    eventually("the copy to begin", [&] { return host.copying.waiting() == 2; });
    std::future<Response> deleting =
        in_background(screen, [&](Client& client) { return client.del("/snapshots/" + snapshot); });
    eventually("the delete to wait", [&] { return !service->pins.share(snapshot); });
    BOOST_TEST(screen.post("/reset", choice).outcome() == "404 NOT_FOUND");
    BOOST_TEST(host.find_save(snapshot).has_value());
    host.copying.open();
    BOOST_TEST(api.finish(forking.get())["from_memory"] == true);
    BOOST_TEST(deleting.get().status == 204);
    BOOST_TEST(!host.find_save(snapshot));
}

BOOST_AUTO_TEST_CASE(reservations_keep_a_name_the_quota_and_memory_until_they_are_dropped) {
    settings.max_screens = 3;
    restart();
    screens::Reservation place = service->registry.reserve_place("wanted", "scr_arriving");
    BOOST_TEST(screen.patch("", R"({"name": "wanted"})").error()["details"]["problem"] == "conflict");
    BOOST_TEST(api.post("/screens").outcome() == "402 QUOTA_EXCEEDED");
    place.reset();

    host.room = 2;
    screens::Reservation memory = service->admission.reserve("scr_arriving", {});
    BOOST_TEST(api.post("/screens", R"({"name": "wanted"})").outcome() == "409 NO_CAPACITY");
    memory.reset();
    create(R"({"name": "wanted"})");
}

BOOST_AUTO_TEST_CASE(creates_that_arrive_together_fill_the_host_exactly) {
    host.room = 4;
    std::vector<std::future<Response>> calls(8);
    std::ranges::generate(
        calls, [&] { return in_background(api, [](Client& client) { return client.post("/screens"); }); });
    std::multiset<std::string> outcomes;
    for (std::future<Response>& call : calls) {
        const Response reply = call.get();
        outcomes.insert(reply.status == 202 ? "accepted" : reply.outcome());
    }
    BOOST_TEST(outcomes.count("accepted") == 3U, fmt::format("{}", fmt::join(outcomes, ", ")));
}

BOOST_AUTO_TEST_SUITE_END()
