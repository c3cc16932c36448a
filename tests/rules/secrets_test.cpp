#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct WithSecret : PeopleRig {
    WithSecret() { set("TOKEN", value, Json::array({id})).ok(); }

    Response set(const std::string& name, const std::string& text, const Json& screen_ids) {
        return person.put("/secrets/" + name, Json::object({{"value", text}, {"screen_ids", screen_ids}}));
    }

    const std::string value = "pa\"ss-wörd";
    Client person = api.as_person("dana", password);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(secret_rules, WithSecret)

BOOST_AUTO_TEST_CASE(only_a_person_sets_one_and_a_key_sees_the_names_for_its_screens) {
    const std::string other = create();
    set("EVERYWHERE", "1234", nullptr).ok();
    BOOST_TEST(api.put("/secrets/X", R"({"value": "abcd", "screen_ids": null})").outcome() ==
               "403 HUMAN_ONLY");
    BOOST_TEST(person.put("/secrets/X", R"({"value": "abcd"})").error()["details"]["field"] == "screen_ids");
    BOOST_TEST(set("1X", "abcd", nullptr).error()["details"]["field"] == "name");
    BOOST_TEST(set("X", "abc", nullptr).error()["details"]["field"] == "value");
    BOOST_TEST(api.get("/secrets").ok()["data"].size() == 2U);
    BOOST_TEST(api.with_key(make_key({store::Permission::Read}, {.screen_ids = std::set{other}}))
                   .get("/secrets")
                   .ok()["data"]
                   .size() == 1U);
    BOOST_TEST(api.on(other).post("/type", R"({"secret": "TOKEN"})").error()["details"]["field"] == "secret");
    BOOST_TEST(person.del("/secrets/TOKEN").status == 204);
    BOOST_TEST(screen.post("/type", R"({"secret": "TOKEN"})").status == 400);
    BOOST_TEST(screen.get("").ok()["has_secrets"] == false);
}

BOOST_AUTO_TEST_CASE(it_is_for_screens_that_exist_or_that_it_was_for_before) {
    const std::string gone = "scr_00000000000000000000";
    BOOST_TEST(set("X", "abcd", Json::array({id, gone})).error()["details"]["field"] == "screen_ids");
    BOOST_TEST(set("TOKEN", "abcd", Json::array({gone})).status == 400);
    BOOST_TEST(api.get("/secrets").ok()["data"].size() == 1U);
    service->secrets.put({.id = "OLD", .screen_ids = std::set{gone}}, "abcd");
    BOOST_TEST(set("OLD", "efgh", Json::array({id, gone})).status == 200);
}

BOOST_AUTO_TEST_CASE(a_command_masks_what_it_was_given_even_after_a_change_and_a_restart) {
    const std::string exec =
        screen.post("/exec", R"({"command": "printenv TOKEN", "wait_s": 0})").ok()["id"].as_string();
    set("TOKEN", "another value", Json::array({id})).ok();
    restart();
    vm->report(
        exec,
        {.out = {0, value}, .err = {0, value}, .status = machine::CommandStatus::Exited, .exit_code = 0});
    const Json ended = screen.get("/exec/" + exec).ok();
    BOOST_TEST(ended["stdout"] == std::string(value.size(), '*'));
    BOOST_TEST(ended["stderr"] == ended["stdout"]);
    BOOST_TEST(!is_stored("ss-w"));
}

BOOST_AUTO_TEST_CASE(it_reaches_the_guest_and_no_reply_or_file) {
    const Json typed = screen.post("/type", R"({"secret": "TOKEN"})").ok();
    BOOST_TEST(!typed["results"].at(0).has("typed_chars"));
    BOOST_TEST(vm->take_log().size() == 10U);
    BOOST_TEST(last_history()["summary"] == "type the secret TOKEN");
    BOOST_TEST(screen.post("/type", R"({"secret": "TOKEN", "via": "paste"})").status == 400);

    const std::string exec = screen.post("/exec", Json::object({{"command", "echo " + value}, {"wait_s", 0}}))
                                 .ok()["id"]
                                 .as_string();
    BOOST_TEST(vm->environment.at("TOKEN") == value);
    BOOST_TEST(last_history()["params"]["command"] == "echo [TOKEN]");
    vm->report(exec, {.out = {0, "is " + value.substr(0, 6)}});
    BOOST_TEST(screen.get("/exec/" + exec).ok()["stdout"] == "is ");
    restart();
    vm->report(exec,
               {.out = {0, "is " + value + "."}, .status = machine::CommandStatus::Exited, .exit_code = 0});
    BOOST_TEST(screen.get("/exec/" + exec).ok()["stdout"] == "is ***********.");

    vm->desk.edit([&](auto& nodes) { nodes[1].value = value; });
    BOOST_TEST(screen.get("/accessibility").ok()["elements"].at(1)["value"] == "[TOKEN]");
    BOOST_TEST(screen.post("/page", R"({"op": "read"})").ok()["text"] ==
               "[r1] textbox \"Name\" = \"[TOKEN]\"\n");
    screen.put("/clipboard", Json::object({{"text", value}})).ok();
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "[TOKEN]");
    BOOST_TEST(!is_stored("ss-w"));
}

BOOST_AUTO_TEST_CASE(memory_that_may_hold_one_stays_with_its_screen) {
    const auto snapshot = [&](const char* name) {
        return screen.finish(screen.post("/snapshots", Json::object({{"name", name}})))["snapshot_id"];
    };
    const auto fork = [&](const Json& from) {
        return api.finish(screen.post("/fork", Json::object({{"snapshot_id", from}})));
    };
    const Json before = snapshot("before");
    screen.post("/type", R"({"secret": "TOKEN"})").ok();
    const Json after = snapshot("after");
    BOOST_TEST(screen.get("").ok()["has_secrets"] == true);

    BOOST_TEST((fork(before)["from_memory"] == true));
    for (const Json& made : {fork(nullptr), fork(after)}) {
        BOOST_TEST(made["from_memory"] == false);
        BOOST_TEST(made["notice"] == screens::without_memory_notice);
    }
    const Json saved = api.finish(api.post("/templates", Json::object({{"screen_id", id}, {"name", "t"}})));
    BOOST_TEST(saved["notice"] == screens::without_memory_notice);
    BOOST_TEST(api.get("/templates/" + saved["template_id"].as_string()).ok()["with_memory"] == false);
    BOOST_TEST(screen.finish(screen.post("/reset", Json::object({{"snapshot_id", after}})))["from_memory"] ==
               true);
}

BOOST_AUTO_TEST_CASE(a_first_secret_waits_for_a_save_that_has_been_promised_the_memory) {
    host.saving.close();
    const Response saving = api.post("/templates", Json::object({{"screen_id", id}, {"name", "t"}}));
    BOOST_TEST(screen.post("/exec", R"({"command": "x", "wait_s": 0})").outcome() ==
               "409 OPERATION_IN_PROGRESS");
    BOOST_TEST(screen.post("/type", R"({"secret": "TOKEN"})").outcome() == "409 OPERATION_IN_PROGRESS");
    host.saving.open();
    BOOST_TEST(api.finish(saving)["notice"].is_null());
}

BOOST_AUTO_TEST_CASE(without_its_key_a_secret_is_refused_by_name) {
    std::filesystem::remove(settings.secrets_key);
    BOOST_TEST(screen.post("/exec", R"({"command": "x"})")
                   .error()["message"]
                   .as_string()
                   .starts_with("The secret 'TOKEN' cannot be opened"));
    set("TOKEN", value, nullptr).ok();
    BOOST_TEST(screen.post("/type", R"({"secret": "TOKEN"})").status == 200);
}

BOOST_AUTO_TEST_SUITE_END()
