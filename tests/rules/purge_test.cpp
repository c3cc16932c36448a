#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(purging, PeopleRig)

BOOST_AUTO_TEST_CASE(a_purge_erases_a_deleted_screens_disk_and_snapshots_but_not_its_history) {
    screen.finish(screen.post("/snapshots"));
    BOOST_TEST(screen.post("/purge").outcome() == "400 INVALID_ARGUMENT");
    screen.finish(screen.del(""));
    pass_time(1s);
    BOOST_TEST(screen.with_key(make_key({store::Permission::Read})).post("/purge").status == 403);
    BOOST_TEST(host.disks() == Log({id}));

    screen.finish(screen.post("/purge"));
    BOOST_TEST((host.disks().empty() && host.save_names().empty() && store.all_saves().empty()));
    BOOST_TEST(api.get("/screens?state=deleted").ok()["data"].size() == 0U);
    BOOST_TEST(dana.post("/restore").outcome() == "404 SCREEN_NOT_FOUND");
    BOOST_TEST(screen.get("/history").body.find("screen.purged") != std::string::npos);
    screen.finish(screen.post("/purge"));
}

BOOST_AUTO_TEST_CASE(a_screen_can_be_deleted_found_and_purged_while_the_database_takes_no_writes) {
    screen.finish(screen.post("/snapshots"));
    store.database.write("PRAGMA query_only = 1");
    screen.finish(screen.del(""));
    BOOST_TEST(api.get("/screens?state=deleted").ok()["data"].at(0)["id"] == id);
    const Response purging = screen.post("/purge");
    screen.finish(purging);
    BOOST_TEST((host.disks().empty() && host.save_names().empty()));
    BOOST_TEST(api.get("/screens?state=deleted").ok()["data"].size() == 0U);

    store.database.write("PRAGMA query_only = 0");
    pass_time(1s);
    restart();
    BOOST_TEST(!store.screens.find(id).value().has_disk);
    BOOST_TEST(api.get("/operations/" + purging.ok()["id"].as_string()).ok()["status"] == "succeeded");
}

BOOST_AUTO_TEST_SUITE_END()
