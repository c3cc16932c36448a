#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct PoolRig : Rig {
    PoolRig() {
        host.has_boot_saves = true;
        restart();
        await_pool(2);
    }

    /// Returns the pool's VMs.
    std::set<std::string> await_pool(std::size_t count, Seconds step = 1s) {
        std::set<std::string> spares;
        eventually("the pool to settle", [&] {
            pass_time(step);
            spares.clear();
            for (const std::string& vm_id : host.powered()) {
                if (!service->registry.find(screens::Scope::whole_server(), vm_id)) {
                    spares.insert(vm_id);
                }
            }
            const screens::Pool::Counts counts = service->pool.counts();
            return spares.size() == count && std::cmp_equal(counts.ready, count) && counts.preparing == 0;
        });
        return spares;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(the_pool, PoolRig)

BOOST_AUTO_TEST_CASE(a_create_takes_a_prepared_vm_which_is_replaced_and_which_no_call_could_reach) {
    const std::set<std::string> spares = await_pool(2);
    BOOST_TEST(api.on(*spares.begin()).get("").outcome() == "404 SCREEN_NOT_FOUND");
    BOOST_TEST(api.post("/screens", Json::object({{"name", screen.get("").ok()["name"]}})).status == 400);
    const Json created = api.finish(api.post("/screens"));
    BOOST_TEST(spares.contains(created["screen_id"].as_string()));
    BOOST_TEST(created["from_memory"] == true);
    await_pool(2);
    BOOST_TEST(api.get("/metrics").body.find("screenhost_pool_vms{state=\"ready\"} 2") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_new_shape_boots_once_and_then_has_a_place) {
    const char* shape = R"({"desktop": "800x600"})";
    BOOST_TEST(api.finish(api.post("/screens", shape))["from_memory"] == false);
    eventually("its save", [&] {
        pass_time(1s);
        return host.find_save("boot_800").has_value();
    });
    const std::set<std::string> spares = await_pool(2);
    BOOST_TEST(spares.contains(create(shape)));
    BOOST_TEST(spares.contains(create()));
}

BOOST_AUTO_TEST_CASE(a_templates_vm_stands_still_until_it_is_taken_and_goes_with_the_template) {
    const Json made =
        api.finish(api.post("/templates", Json::object({{"screen_id", id}, {"name", "t"}})))["template_id"];
    const std::set<std::string> before = await_pool(2);
    create(Json::object({{"template_id", made}}));
    std::string spare;
    eventually("a VM of the template", [&] {
        for (const std::string& one : await_pool(2)) {
            spare = before.contains(one) ? spare : one;
        }
        return !spare.empty();
    });
    BOOST_TEST(host.vm(spare)->stands_still);
    api.del("/templates/" + made.as_string());
    BOOST_TEST(!host.find_save(spare));
}

BOOST_AUTO_TEST_CASE(a_vm_that_cannot_be_prepared_is_tried_again_after_10_minutes) {
    const std::string crashing = *await_pool(2).begin();
    const Time before = clock.now();
    host.memory_fails = true;
    host.happen(crashing, machine::GuestEvent::Crashed);
    eventually("the save to be distrusted", [&] {
        pass_time(1s);
        return !host.find_save("boot_1920");
    });
    await_pool(1);
    host.memory_fails = false;
    await_pool(2, 1min);
    BOOST_TEST((clock.now() >= before + 10min));
}

BOOST_AUTO_TEST_CASE(it_makes_way_for_screens_and_comes_back) {
    host.room = 3;
    const std::string second = create(R"({"resources": {"vcpu": 1}, "kind": "disposable"})");
    create(R"({"resources": {"vcpu": 3}})");
    await_pool(0);
    BOOST_TEST(api.post("/screens").outcome() == "409 NO_CAPACITY");
    api.finish(api.del("/screens/" + second));
    host.room = 100;
    create();
    await_pool(2);
}

BOOST_AUTO_TEST_CASE(a_vm_that_crashes_is_replaced_and_a_server_leaves_none_even_if_it_is_killed) {
    const std::string crashed = *await_pool(2).begin();
    host.happen(crashed, machine::GuestEvent::Crashed);
    BOOST_TEST(!await_pool(2).contains(crashed));

    store.spares.put({.id = "scr_left"});
    host.copy_save(id, "scr_left");
    host.create_disk("scr_left", "scr_left", {});
    store.spares.put({.id = id});
    settings.pool = 0;
    restart();
    BOOST_TEST(host.powered() == Log({id}));
    BOOST_TEST(host.disks() == Log({id}));
    BOOST_TEST(host.save_names() == Log({"boot_1920", id}));
    BOOST_TEST(store.all_spares().empty());
}

BOOST_AUTO_TEST_SUITE_END()
