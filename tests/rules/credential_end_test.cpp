#include <sys/socket.h>

#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// With a second key, which the tests end.
struct EndingRig : PeopleRig {
    std::string make_doomed_key(const std::string& name) {
        using enum store::Permission;
        return make_key({Read, Control, Exec, Power}, {.name = name, .expires_at = clock.now() + 20s});
    }

    void revoke() { dana.del("/v1/keys/doomed").ok(); }

    /// As the command line does: through a connection of its own, which the server hears nothing of.
    void in_another_process(const std::function<void(screens::Credentials&)>& change) {
        store::Store other(folder.path());
        screens::Credentials credentials(other, clock);
        change(credentials);
    }

    std::future<Response> queue_as(const Client& client, const std::string& path, const Body& body) {
        const screens::TurnQueue& turns = service->registry.find(screens::Scope::whole_server(), id)->turns;
        const std::size_t before = turns.length();
        auto reply = std::async(std::launch::async,
                                [copy = client, path, body]() mutable { return copy.post(path, body); });
        eventually("the call to arrive", [&] { return turns.length() > before; });
        return reply;
    }

    /// A batch that stands still at its first character, with a key down.
    std::future<Response> begin_typing(const Client& client) {
        vm->typing.close();
        auto reply = queue_as(client, "/actions", R"({"screenshot": "after", "actions": [
            {"type": "key_down", "keys": "a"}, {"type": "type", "text": "secret"}, {"type": "click"}]})");
        eventually("typing to begin", [&] { return vm->typing.waiting() > 0; });
        return reply;
    }

    void check_cut_short(const Response& response, const char* reason) {
        const Json batch = response.ok();
        BOOST_TEST(batch["status"] == "partial");
        BOOST_TEST(batch["results"].at(1)["error"]["details"]["reason"] == reason);
        BOOST_TEST(batch["results"].at(1)["typed_chars"] == 0);
        BOOST_TEST(batch["screenshot"].is_null());
    }

    /// Until so many calls of the doomed key have passed the gate, and not ended.
    void await_calls(long count) {
        const auto credential =
            service->credential_watch.watch(service->credentials.authenticate_key(doomed.key()));
        eventually("the calls to begin", [&] { return credential.use_count() > count; });
    }

    Client doomed = screen.with_key(make_doomed_key("doomed"));
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(credential_end, EndingRig)

BOOST_AUTO_TEST_CASE(rule_18_a_batch_and_the_calls_behind_it_stop_however_the_key_ends) {
    using Ending = std::function<void(const std::string&)>;
    const std::vector<std::pair<const char*, Ending>> endings = {
        {"revoked", [&](const std::string& name) { dana.del("/v1/keys/" + name).ok(); }},
        {"revoked",
         [&](const std::string& name) {
             in_another_process([&](screens::Credentials& credentials) { credentials.revoke_key(name); });
             service->tick();
             BOOST_TEST(store.versions.enforced_until() == store.versions.last_change());
         }},
        {"expired", [&](const std::string& /*name*/) {
             clock.advance(20s);
             service->tick();
         }}};
    for (int number = 0; const auto& [reason, end] : endings) {
        const std::string name = "key-" + std::to_string(++number);
        const Client agent = screen.with_key(make_doomed_key(name));
        std::future<Response> typing = begin_typing(agent);
        std::future<Response> queued = queue_as(agent, "/click", R"({"x": 2, "y": 2})");
        std::future<Response> of_another_key = queue_as(screen, "/click", R"({"x": 10, "y": 20})");
        end(name);
        vm->typing.open();
        check_cut_short(typing.get(), reason);
        BOOST_TEST(queued.get().outcome() == "401 UNAUTHENTICATED");
        of_another_key.get().ok();
        BOOST_TEST(vm->take_log() == Log({"61 down", "release all", "click 15,30"}));
    }
}

BOOST_AUTO_TEST_CASE(rule_18_a_persons_input_stops_however_the_session_ends) {
    using Ending = std::function<void(Client&)>;
    const std::vector<Ending> endings = {
        [&](Client& person) { person.del("/v1/session"); },
        [&](Client& /*person*/) { service->credentials.set_password("dana", password); },
        [&](Client& /*person*/) { service->credentials.delete_user("dana"); }};
    for (const Ending& end : endings) {
        Client person = screen.as_person("dana", password);
        person.post("/control").ok();
        std::future<Response> typing = begin_typing(person);
        end(person);
        service->tick();
        vm->typing.open();
        check_cut_short(typing.get(), "signed_out");
        BOOST_TEST(vm->take_log() == Log({"61 down", "release all"}));
    }
}

BOOST_AUTO_TEST_CASE(rule_18_a_hold_outlasts_a_sign_out_but_not_the_person) {
    take();
    dana.del("/v1/session");
    pass_time(0s);
    BOOST_TEST(control()["held"] == true);
    in_another_process([](screens::Credentials& credentials) { credentials.delete_user("dana"); });
    pass_time(0s);
    BOOST_TEST(control()["held"] == false);
    BOOST_TEST(last_history()["params"]["reason"] == "person_deleted");
}

BOOST_AUTO_TEST_CASE(rule_18_what_the_key_left_down_comes_up_and_another_keys_stays_down) {
    doomed.post("/actions", R"({"actions": [{"type": "key_down", "keys": "a"}, {"type": "mouse_down"}]})")
        .ok();
    screen.post("/actions", R"({"actions": [{"type": "key_down", "keys": "b"}]})").ok();
    vm->take_log();
    revoke();
    pass_time(0s);
    BOOST_TEST(vm->take_log() == Log({"61 up", "left up"}));
}

BOOST_AUTO_TEST_CASE(rule_18_an_upload_is_dropped_and_a_download_is_cut_short) {
    constexpr std::size_t size = 30 << 20;
    screen.put("/files?path=big", std::string(size, 'x')).ok();
    const Fd download = doomed.open_raw("GET", "/files?path=big");
    const Fd upload = doomed.open_raw("PUT", "/files?path=late", "Content-Length: 20\r\n");
    write_all(upload, "0123456789");
    await_calls(2);
    revoke();
    ::send(upload.get(), "0123456789", 10, MSG_NOSIGNAL);
    BOOST_TEST(read_to_end(upload).starts_with("HTTP/1.1 401"));
    BOOST_TEST(!vm->file("late"));
    BOOST_TEST(read_to_end(download).size() < size);
}

BOOST_AUTO_TEST_CASE(rule_18_an_upload_that_ends_before_its_body_is_asked_for_is_told_why) {
    vm->opening_upload.close();
    const Fd upload =
        doomed.open_raw("PUT", "/files?path=late", "Content-Length: 2\r\nExpect: 100-continue\r\n");
    eventually("the upload to open its file", [&] { return vm->opening_upload.waiting() == 1; });
    revoke();
    BOOST_TEST(read_to_end(upload).substr(0, 12) == "HTTP/1.1 401");
}

BOOST_AUTO_TEST_CASE(rule_18_a_call_whose_body_comes_after_the_revocation_does_not_run) {
    const Fd slow = doomed.open_raw("POST", "/stop", "Content-Length: 2\r\nExpect: 100-continue\r\n");
    // The server asks for the body once it has taken the key.
    std::string go_on(25, ' ');
    ::recv(slow.get(), go_on.data(), go_on.size(), MSG_WAITALL);
    BOOST_TEST_REQUIRE(go_on.starts_with("HTTP/1.1 100"));
    revoke();
    write_all(slow, "{}");
    BOOST_TEST(read_to_end(slow).starts_with("HTTP/1.1 401"));
    BOOST_TEST(screen.get("").ok()["state"] == "running");
}

BOOST_AUTO_TEST_CASE(rule_18_long_polls_and_mcp_calls_end_and_commands_run_on) {
    const std::string command =
        "/exec/" + doomed.post("/exec", R"({"command": "job", "wait_s": 0})").ok()["id"].as_string();
    std::vector<std::future<Response>> polls;
    for (const std::string& path : {command + "?wait_s=25", std::string("/control?wait_s=25"),
                                    std::string("/history?run=none&wait_s=25")}) {
        polls.push_back(
            std::async(std::launch::async, [client = doomed, path]() mutable { return client.get(path); }));
    }
    await_calls(3);
    std::future<Response> tool =
        queue_as(doomed, "/v1/mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": "act", "arguments": {"actions": [{"type": "wait", "ms": 8000}, {"type": "click"}]}}})");
    revoke();
    for (std::future<Response>& poll : polls) {
        BOOST_TEST(poll.get().outcome() == "401 UNAUTHENTICATED");
    }
    BOOST_TEST(tool.get().ok()["result"]["content"].at(0)["text"].as_string().starts_with("UNAUTHENTICATED"));
    BOOST_TEST(vm->take_log() == Log({"run job"}));
    BOOST_TEST(screen.get(command).ok()["status"] == "running");
}

BOOST_AUTO_TEST_SUITE_END()
