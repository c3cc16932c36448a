#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

struct SavesRig : PeopleRig {
    std::string snapshot(const Body& body = "{}") {
        return screen.finish(screen.post("/snapshots", body))["snapshot_id"].as_string();
    }
    Response begin_template(const std::string& name) {
        return api.post("/templates", Json::object({{"screen_id", id}, {"name", name}}));
    }
    std::string make_template(const std::string& name) {
        return api.finish(begin_template(name))["template_id"].as_string();
    }
    Json reset(const Json& snapshot_id) {
        return screen.finish(screen.post("/reset", Json::object({{"snapshot_id", snapshot_id}})));
    }
    /// Begins a save that stands still until `host.saving.open()`.
    Response stall(const std::function<Response()>& begin) {
        host.saving.close();
        Response begun = begin();
        begun.ok();
        eventually("the save to begin", [&] { return host.saving.waiting() > 0; });
        return begun;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(saving_rules, SavesRig)

BOOST_AUTO_TEST_CASE(snapshots_are_listed_newest_first_and_a_reset_keeps_them_all) {
    const std::string first = snapshot(R"({"name": "<b>Grüße</b>"})");
    const std::string second = snapshot();
    const std::string seen = shot();
    const std::string exec = screen.post("/exec", R"({"command": "x", "wait_s": 0})").ok()["id"].as_string();
    const Json operation = reset(first);
    BOOST_TEST(operation["snapshot_id"] == first);
    BOOST_TEST(operation["from_memory"] == true);
    BOOST_TEST(screen.get("").ok()["incarnation"] == 2);
    BOOST_TEST(screen.get("/exec/" + exec).ok()["status"] == "lost");
    BOOST_TEST(screen.post("/click", Json::object({{"screenshot_id", seen}})).outcome() ==
               "409 STALE_OBSERVATION");

    const Json page = screen.get("/snapshots?limit=1").ok();
    BOOST_TEST(page["data"].at(0)["id"] == second);
    const Json rest = screen.get("/snapshots?after=" + page["next"].as_string()).ok()["data"];
    BOOST_TEST(rest.size() == 1U);
    BOOST_TEST(rest.at(0)["name"] == "<b>Grüße</b>");
    BOOST_TEST(rest.at(0)["with_memory"] == true);

    BOOST_TEST(screen.del("/snapshots/" + first).status == 204);
    BOOST_TEST(screen.del("/snapshots/" + first).outcome() == "404 NOT_FOUND");
    BOOST_TEST(!host.find_save(first));
    BOOST_TEST(reset(nullptr)["snapshot_id"].is_null());
}

BOOST_AUTO_TEST_CASE(a_reset_needs_a_choice_and_a_snapshot_of_its_own_screen) {
    const std::string own = snapshot();
    Client other = api.on(create());
    BOOST_TEST(screen.post("/reset").error()["details"]["problem"] == "required");
    for (const std::string& wrong : {own, make_template("t"), id, std::string("../x")}) {
        const Json body = Json::object({{"snapshot_id", wrong}});
        BOOST_TEST(other.post("/reset", body).outcome() == "404 NOT_FOUND");
        BOOST_TEST(other.post("/fork", body).outcome() == "404 NOT_FOUND");
    }
    BOOST_TEST(other.del("/snapshots/" + own).outcome() == "404 NOT_FOUND");
    BOOST_TEST(api.post("/screens", Json::object({{"template_id", own}})).outcome() == "404 NOT_FOUND");
}

BOOST_AUTO_TEST_CASE(a_stopped_screen_is_saved_without_memory_and_a_reset_starts_it) {
    screen.finish(screen.post("/stop"));
    const std::string at_rest = snapshot();
    BOOST_TEST(screen.get("/snapshots").ok()["data"].at(0)["with_memory"] == false);
    BOOST_TEST(screen.get("").ok()["state"] == "stopped");
    BOOST_TEST(screen.post("/pause").outcome() == "409 SCREEN_NOT_RUNNING");
    BOOST_TEST(reset(at_rest)["from_memory"] == false);
    BOOST_TEST(screen.get("").ok()["state"] == "running");
}

BOOST_AUTO_TEST_CASE(a_template_gives_its_shape_and_its_screens_outlive_it_and_its_source) {
    const std::string source =
        create(R"({"kind": "disposable", "desktop": "800x600", "resources": {"vcpu": 1}})");
    const std::string made = api.finish(api.post(
        "/templates", Json::object({{"screen_id", source}, {"name", "base"}})))["template_id"]
                                 .as_string();
    BOOST_TEST(api.on(source).get("/history?limit=2").body.find("createTemplate") != std::string::npos);
    api.finish(api.del("/screens/" + source));
    BOOST_TEST(begin_template("base").error()["details"]["problem"] == "conflict");
    BOOST_TEST(api.post("/templates", R"({"name": "x"})").error()["details"]["field"] == "screen_id");
    BOOST_TEST(api.post("/templates", R"({"name": "x", "screen_id": "y"})").outcome() ==
               "404 SCREEN_NOT_FOUND");
    BOOST_TEST(api.post("/screens", Json::object({{"template_id", made}, {"desktop", "1024x768"}}))
                   .error()["details"]["field"] == "desktop");

    const Response creating =
        api.post("/screens", Json::object({{"template_id", made}, {"desktop", "800x600"}}));
    const Json listed = api.get("/templates/" + made).ok();
    BOOST_TEST(listed["screens_started"] == 1);
    BOOST_TEST(listed["source_screen_id"].is_null());
    BOOST_TEST(api.get("/me").ok()["templates"]["count"] == 1);
    BOOST_TEST(api.del("/templates/" + made).status == 204);
    Client child = api.on(api.finish(creating)["screen_id"].as_string());
    BOOST_TEST(child.get("").ok()["template_id"] == made);
    BOOST_TEST(child.get("").ok()["resources"]["vcpu"] == 1);
    BOOST_TEST(child.finish(child.post("/reset", R"({"snapshot_id": null})"))["from_memory"] == true);
    BOOST_TEST(api.get("/templates").ok()["data"].size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_bound_key_makes_no_screen_and_sees_only_its_own_screens_templates) {
    const std::string own = make_template("own");
    const std::string other = create();
    Client bound = api.with_key(make_key({Read, Power}, {.screen_ids = std::set{other}}));
    BOOST_TEST(bound.get("/templates").ok()["data"].size() == 0U);
    BOOST_TEST(bound.get("/templates/" + own).status == 403);
    BOOST_TEST(bound.del("/templates/" + own).status == 403);
    BOOST_TEST(bound.post("/templates", Json::object({{"screen_id", id}, {"name", "x"}})).status == 403);
    BOOST_TEST(bound.on(other).post("/fork").status == 403);
    BOOST_TEST(api.with_key(make_key({Read, Control, Exec})).post("/templates").status == 403);
}

BOOST_AUTO_TEST_CASE(no_save_overlaps_a_hold_not_even_the_persons_own) {
    take();
    for (const char* route : {"/snapshots", "/fork", "/pause"}) {
        BOOST_TEST(dana.post(route).outcome() == "409 CONTROL_HELD");
    }
    BOOST_TEST(begin_template("held").outcome() == "409 CONTROL_HELD");
    release();
    BOOST_TEST(api.get("/screens").ok()["data"].size() == 1U);

    const Response forking = stall([&] { return screen.post("/fork", R"({"name": "copy"})"); });
    BOOST_TEST(dana.post("/control").outcome() == "409 OPERATION_IN_PROGRESS");
    BOOST_TEST(screen.del("").outcome() == "409 OPERATION_IN_PROGRESS");
    BOOST_TEST(screen.get("/screenshot").status == 200);
    host.saving.open();
    const Json copy = api.on(api.finish(forking)["screen_id"].as_string()).get("").ok();
    BOOST_TEST(copy["parent_id"] == id);
    BOOST_TEST(copy["name"] == "copy");
    take();
}

BOOST_AUTO_TEST_CASE(a_fork_that_is_deleted_while_its_original_is_saved_leaves_nothing) {
    const std::string fork = stall([&] { return screen.post("/fork"); }).ok()["screen_id"].as_string();
    api.finish(api.del("/screens/" + fork));
    host.saving.open();
    eventually("the save to end", [&] { return screen.get("").ok()["operation_id"].is_null(); });
    BOOST_TEST(!host.find_save(fork));
}

BOOST_AUTO_TEST_CASE(a_save_that_fails_leaves_the_screen_running_and_says_why) {
    host.saves_fail = true;
    for (const char* route : {"/snapshots", "/pause", "/fork"}) {
        const Json error = screen.await(screen.post(route))["error"];
        BOOST_TEST(error["code"] == "NO_CAPACITY");
        BOOST_TEST(error["message"].as_string().find("The fake's disk is full") != std::string::npos);
        BOOST_TEST(screen.get("").ok()["state"] == "running");
    }
    BOOST_TEST(screen.get("/snapshots").ok()["data"].size() == 0U);
    BOOST_TEST(screen.get("").ok()["incarnation"] == 1);
}

BOOST_AUTO_TEST_CASE(a_guest_that_goes_away_fails_its_save_and_a_new_server_finishes_one) {
    const Response picked_up = stall([&] { return begin_template("late"); });
    const std::string late = picked_up.ok()["template_id"].as_string();
    BOOST_TEST(api.get("/templates/" + late).ok()["state"] == "saving");
    BOOST_TEST(api.post("/screens", Json::object({{"template_id", late}})).outcome() ==
               "409 OPERATION_IN_PROGRESS");
    restart();
    host.saving.open();
    api.finish(picked_up);

    const Response cut = stall([&] { return screen.post("/snapshots"); });
    host.happen(id, machine::GuestEvent::PoweredOff);
    BOOST_TEST(screen.await(cut)["status"] == "failed");
    await_state("stopped");
    pass_time(0ms);
    BOOST_TEST(screen.get("/snapshots").ok()["data"].size() == 0U);
    BOOST_TEST(api.get("/templates/" + late).ok()["state"] == "ready");
}

BOOST_AUTO_TEST_CASE(a_paused_screen_frees_its_room_and_resumes_with_its_commands_after_a_host_reboot) {
    const std::string exec = screen.post("/exec", R"({"command": "x", "wait_s": 0})").ok()["id"].as_string();
    host.room = 1;
    screen.finish(screen.post("/pause"));
    BOOST_TEST(screen.post("/pause").ok()["status"] == "succeeded");
    BOOST_TEST(screen.get("/screenshot").error()["details"]["state"] == "paused");
    const std::string other = create(R"({"kind": "disposable"})");
    BOOST_TEST(screen.post("/start").outcome() == "409 NO_CAPACITY");
    api.finish(api.del("/screens/" + other));
    host.reboot();
    restart();
    BOOST_TEST(screen.get("").ok()["state"] == "paused");

    BOOST_TEST(screen.finish(screen.post("/start"))["from_memory"] == true);
    BOOST_TEST(screen.get("").ok()["incarnation"] == 1);
    vm->report(exec, {.status = machine::CommandStatus::Exited, .exit_code = 0});
    BOOST_TEST(screen.get("/exec/" + exec).ok()["status"] == "exited");
}

BOOST_AUTO_TEST_CASE(stop_and_restart_drop_a_paused_screens_memory) {
    screen.finish(screen.post("/pause"));
    BOOST_TEST(screen.finish(screen.post("/restart"))["from_memory"] == false);
    screen.finish(screen.post("/pause"));
    screen.finish(screen.post("/stop"));
    BOOST_TEST(screen.finish(screen.post("/start"))["from_memory"] == false);
    BOOST_TEST(screen.get("").ok()["incarnation"] == 3);
}

BOOST_AUTO_TEST_CASE(a_snapshot_whose_memory_does_not_load_gives_a_boot_and_the_operation_says_so) {
    const std::string saved = snapshot();
    host.memory_fails = true;
    const Json operation = reset(saved);
    BOOST_TEST(operation["from_memory"] == false);
    BOOST_TEST(operation["notice"].as_string().ends_with("booted from its disk. The fake refuses."));
    BOOST_TEST(screen.get("").ok()["incarnation"] == 2);
}

BOOST_AUTO_TEST_CASE(snapshots_are_kept_as_long_as_a_deleted_screens_disk) {
    const std::string saved = snapshot();
    screen.finish(screen.del(""));
    pass_time(24h);
    Client person = make_person("later");
    person.finish(person.post("/restore"));
    reset(saved);
    screen.finish(screen.del(""));
    pass_time(8 * 24h);
    BOOST_TEST(host.save_names().empty());
    BOOST_TEST(store.all_saves().empty());
}

BOOST_AUTO_TEST_SUITE_END()
