#include <boost/algorithm/hex.hpp>
#include <spdlog/details/log_msg.h>

#include "common/text.hpp"
#include "screens/reading/search.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct GuestWithSecret : PeopleRig {
    GuestWithSecret() { set("TOKEN", value, Json::array({id})).ok(); }

    Response set(const std::string& name, const std::string& text, const Json& screen_ids) {
        return person.put("/secrets/" + name, Json::object({{"value", text}, {"screen_ids", screen_ids}}));
    }

    Json start_command(const std::string& screen_id, Json options = Json::object()) {
        return api.on(screen_id).post("/exec", options.set("command", "x").set("wait_s", 0)).ok();
    }

    /// What a caller gets of a command that prints this.
    std::string printed(const std::string& screen_id, const std::string& text,
                        const Json& options = Json::object()) {
        const std::string exec = start_command(screen_id, options.deep_copy())["id"].as_string();
        host.vm(screen_id)->report(
            exec, {.out = {0, text}, .status = machine::CommandStatus::Exited, .exit_code = 0});
        return api.on(screen_id).get("/exec/" + exec).ok()["stdout"].as_string();
    }

    /// What a caller reads in a field that has this text.
    std::string in_tree(const std::string& screen_id, const std::string& text) {
        host.vm(screen_id)->desk.edit([&](auto& nodes) { nodes[1].value = text; });
        return api.on(screen_id).get("/accessibility").ok()["elements"].at(1)["value"].as_string();
    }

    static std::string as_logged(const std::string& message) {
        spdlog::memory_buf_t line;
        log_formatter(LogFormat::Text)->format({"", spdlog::level::warn, message}, line);
        return fmt::to_string(line);
    }

    const std::string value = "Winter$2027!";
    Client person = api.as_person("dana", password);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(guest_text, GuestWithSecret)

BOOST_AUTO_TEST_CASE(an_escaped_secret_in_output_reaches_no_reply_and_no_file) {
    set("PEM", "first-line\nsecond-line", nullptr).ok();
    BOOST_TEST(printed(id, R"(TOKEN="Winter\$2027!" Winter%242027%21 first-line second-line)") ==
               R"(TOKEN="*************" **************** **********************)");
    BOOST_TEST(!is_stored("Winter"));
    BOOST_TEST(!is_stored("second-line"));
}

BOOST_AUTO_TEST_CASE(a_running_command_masks_a_secret_that_is_set_after_it_began) {
    const std::string exec = start_command(id)["id"].as_string();
    set("LATER", "hunter2", nullptr).ok();
    vm->report(exec, {.out = {0, "hunter2."}});
    BOOST_TEST(screen.get("/exec/" + exec).ok()["stdout"] == "*******.");
}

BOOST_AUTO_TEST_CASE(a_secret_in_the_label_of_a_run_is_masked_and_the_run_is_still_found) {
    screen.get("/screenshot", {{"Kubi-Run", "job " + value}}).ok();
    BOOST_TEST(last_history()["run"] == "job [TOKEN]");
    for (const std::string run : {"job%20Winter%242027%21", "job%20%5BTOKEN%5D"}) {
        BOOST_TEST(screen.get("/history?run=" + run).ok()["data"].size() == 1U);
    }
    BOOST_TEST(!is_stored("Winter"));
}

BOOST_AUTO_TEST_CASE(a_secret_in_a_name_of_a_file_is_masked_and_the_listing_goes_on_after_it) {
    BOOST_TEST(screen.put("/files?path=a-Winter%242027%21", "x").ok()["path"] == "a-[TOKEN]");
    screen.put("/files?path=b", "x").ok();
    const Json page = screen.get("/dir?limit=1").ok();
    BOOST_TEST(page["data"].at(0)["name"] == "a-[TOKEN]");
    BOOST_TEST(page["next"].as_string().find(boost::algorithm::hex(value)) == std::string::npos);
    BOOST_TEST(screen.get("/dir?after=" + page["next"].as_string()).ok()["data"].at(0)["name"] == "b");
    BOOST_TEST(screen.get("/dir?after=F00").error()["details"]["field"] == "after");
}

BOOST_AUTO_TEST_CASE(a_refusal_that_quotes_the_guest_is_masked_wherever_it_ends_up) {
    vm->desk.while_reading = [this](const Budget& /*budget*/) {
        throw Error(Code::UnsupportedCapability, "It says " + value).with("said", value);
    };
    const Json refusal = screen.get("/accessibility").error();
    BOOST_TEST(refusal["message"] == "It says [TOKEN]");
    BOOST_TEST(refusal["details"]["said"] == "[TOKEN]");
    const Json page = screen.post("/page", R"({"op": "back"})", {{"Idempotency-Key", "a"}}).ok();
    BOOST_TEST(page["note"].as_string().ends_with("It says [TOKEN]"));
    const Json batch = screen
                           .post("/actions", R"({"actions": [{"type": "move", "x": 1, "y": 1}],
        "expect": {"timeout_ms": 100, "conditions": [{"text": "a"}]}})",
                                 {{"Idempotency-Key", "b"}})
                           .ok();
    BOOST_TEST(batch["expectation"]["reason"] == "It says [TOKEN]");
    BOOST_TEST(!is_stored("Winter"));
}

BOOST_AUTO_TEST_CASE(the_log_has_no_secret_and_no_bad_bytes_of_a_guest) {
    person.del("/secrets/TOKEN");
    restart();
    BOOST_TEST(as_logged("It says Winter%242027! caf\xe9").ends_with("It says [TOKEN] caf\uFFFD\n"));
    BOOST_TEST(as_logged(std::string(1 << 20, 'x')).size() < 20'000U);
}

BOOST_AUTO_TEST_CASE(a_piece_of_a_file_that_begins_within_a_secret_is_masked) {
    screen.put("/files?path=a", "is " + value + ".").ok();
    const Json reply = api.post("/mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params":
        {"name": "files", "arguments": {"action": "read", "path": "a", "offset": 4}}})")
                           .ok();
    BOOST_TEST(reply["result"]["content"].at(0)["text"] == "[TOKEN].");
}

BOOST_AUTO_TEST_CASE(a_short_secret_spoils_no_id_word_or_picture_of_a_reply) {
    for (const char* word : {"completed", "image", "data", "shot", "base64", "click"}) {
        set(fmt::format("WORD_{}", word), word, nullptr).ok();
    }
    // The client checks each reply against the OpenAPI file.
    const Json done = screen
                          .post("/actions", R"({"actions": [{"type": "click", "x": 1, "y": 1}],
        "screenshot": "after"})")
                          .ok();
    BOOST_TEST(done["status"] == "completed");
    BOOST_TEST(from_base64(done["screenshot"]["data"].as_string()).size() ==
               done["screenshot"]["size_bytes"].as_int());
    const Json block = screen
                           .post("/tools/openai", R"({"type": "computer_call", "call_id": "click",
        "actions": [{"type": "screenshot"}]})")
                           .ok();
    BOOST_TEST(block["call_id"] == "click");
    BOOST_TEST(block["output"]["image_url"].as_string().starts_with("data:image/png;base64,iVBOR"));
}

BOOST_AUTO_TEST_CASE(a_key_that_only_reads_cannot_try_out_the_start_of_a_value) {
    const Json refusal = screen.get("/accessibility?Winter%E2%80%A6=1").error();
    BOOST_TEST(refusal["message"].as_string().find("[TOKEN]") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(an_old_value_stays_masked_on_its_screen_and_in_all_copies_of_its_disk) {
    const std::string stranger = create();
    start_command(id);
    const Json snapshot = screen.finish(screen.post("/snapshots", "{}"))["snapshot_id"];
    const std::string early_fork = api.finish(screen.post("/fork", "{}"))["screen_id"].as_string();
    BOOST_TEST(in_tree(early_fork, value) == "[TOKEN]");
    set("TOKEN", "second value", Json::array({id})).ok();
    BOOST_TEST(in_tree(id, value + " second value") == "[TOKEN] [TOKEN]");
    person.del("/secrets/TOKEN");
    restart();
    screen.finish(screen.post("/reset", Json::object({{"snapshot_id", snapshot}})));
    BOOST_TEST(in_tree(id, value) == "[TOKEN]");
    BOOST_TEST(printed(id, value) == "************");

    const Json saved =
        api.finish(api.post("/templates", Json::object({{"screen_id", early_fork}, {"name", "t"}})));
    api.finish(api.on(early_fork).del(""));
    const std::string child = create(Json::object({{"template_id", saved["template_id"]}}));
    BOOST_TEST(in_tree(child, value) == "[TOKEN]");
    BOOST_TEST(in_tree(stranger, value) == value);
    BOOST_TEST(!is_stored("Winter"));
}

BOOST_AUTO_TEST_CASE(an_old_value_is_kept_once_and_only_as_long_as_a_disk_that_may_hold_it) {
    person.del("/secrets/TOKEN");
    const std::string brief = create(R"({"kind": "disposable"})");
    set("ALL", "hunter2", nullptr).ok();
    set("ALL", "hunter2", Json::array({id, brief})).ok();
    set("ALL", "hunter2", Json::array({id})).ok();
    BOOST_TEST(in_tree(brief, "hunter2") == "[ALL]");
    BOOST_TEST(store.old_secrets_of(brief).size() == 1U);
    api.finish(api.on(brief).del(""));
    BOOST_TEST(store.old_secrets_of(brief).empty());
    BOOST_TEST(in_tree(create(), "hunter2") == "hunter2");
}

BOOST_AUTO_TEST_CASE(a_command_without_secrets_leaves_a_template_its_memory) {
    BOOST_TEST(printed(id, value, Json::object({{"secrets", false}})) == "************");
    BOOST_TEST(vm->environment.empty());
    const Json saved = api.finish(api.post("/templates", Json::object({{"screen_id", id}, {"name", "t"}})));
    BOOST_TEST(api.get("/templates/" + saved["template_id"].as_string()).ok()["with_memory"] == true);
}

BOOST_AUTO_TEST_CASE(the_name_of_a_variable_that_commands_depend_on_is_refused) {
    for (const char* name : {"HOME", "PATH", "DISPLAY", "LD_PRELOAD", "XDG_RUNTIME_DIR", "BASH_ENV", "Path",
                             "SystemRoot", "USERNAME"}) {
        BOOST_TEST(set(name, "abcd", nullptr).error()["details"]["field"] == "name", name);
    }
    for (const char* name : {"HOME_PASSWORD", "LD_SDK_KEY", "SCREENHOST_KEY", "HTTPS_PROXY"}) {
        BOOST_TEST(set(name, "abcd", nullptr).status == 200, name);
    }
}

BOOST_AUTO_TEST_CASE(a_stored_secret_with_such_a_name_is_typed_but_is_no_variable) {
    service->secrets.put({.id = "PATH"}, "abcd");
    service->secrets.put({.id = "USERNAME"}, "dana");
    start_command(id);
    BOOST_TEST(!vm->environment.contains("PATH"));
    // Only Windows has this one.
    BOOST_TEST(vm->environment.at("USERNAME") == "dana");
    BOOST_TEST(screen.post("/type", R"({"secret": "PATH"})").ok()["status"] == "completed");
    BOOST_TEST(person.del("/secrets/PATH").status == 204);
}

BOOST_AUTO_TEST_CASE(bytes_that_are_not_text_fail_no_call) {
    for (const std::string& bytes :
         {std::string("caf\xe9"), std::string("a\0\xed\xa0\x80", 5), std::string("\xf0\x9f")}) {
        BOOST_TEST(!screens::same_text("cafe", bytes));
        BOOST_TEST(!screens::mentions("cafe", bytes));
        vm->desk.edit([&](auto& nodes) { nodes[3].role = nodes[3].name = nodes[3].actions[0] = bytes; });
        BOOST_TEST(in_tree(id, bytes) == valid_utf8(bytes));
        BOOST_TEST(printed(id, bytes) == valid_utf8(bytes));
        const Json button = screen.get("/accessibility").ok()["elements"].at(3)["id"];
        const Json invoke = Json::object({{"type", "invoke"}, {"element", button}, {"action", "press"}});
        BOOST_TEST(screen.post("/actions", Json::object({{"actions", Json::array({invoke})}})).status < 500);
    }
}

BOOST_AUTO_TEST_CASE(a_command_takes_and_gives_any_bytes_as_base64) {
    const auto start = [&](const std::string& input) {
        return screen.post(
            "/exec",
            Json::object({{"command", "x"}, {"wait_s", 0}, {"encoding", "base64"}, {"stdin", input}}));
    };
    BOOST_TEST(start("not base64").error()["details"]["field"] == "stdin");
    BOOST_TEST(start(to_base64(std::string((2 << 20) + 1, 'x'))).error()["details"]["problem"] == "too_long");
    BOOST_TEST(start(to_base64(api.key())).outcome() == "422 SECRET_BLOCKED");
    const std::string exec = start(to_base64(std::string(2 << 20, '\xff'))).ok()["id"].as_string();
    vm->report(exec, {.out = {0, "\xff" + value}, .status = machine::CommandStatus::Exited, .exit_code = 0});
    BOOST_TEST(screen.get("/exec/" + exec + "?encoding=base64").ok()["stdout"] ==
               to_base64("\xff************"));
}

BOOST_AUTO_TEST_SUITE_END()
