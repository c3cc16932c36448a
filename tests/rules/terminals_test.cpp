#include "tests/rules/port_rig.hpp"
#include "tests/support/websocket.hpp"

using namespace screenhost;
using namespace screenhost::test;
using machine::CommandStatus;

namespace {

constexpr const char* a_shell = R"({"tty": {}})";
constexpr const char* a_pipe = R"({"command": "cat", "stdin_open": true, "wait_s": 0})";

struct TerminalRig : PeopleRig {
    /// Starts a command, which print() and end() then speak for.
    void begin(Client& caller, const char* body) {
        exec_id = caller.post("/exec", body).ok()["id"].as_string();
        exec = "/exec/" + exec_id;
        printed = 0;
        vm->take_log();
    }

    void print(const std::string& bytes) {
        vm->report(exec_id, {.out = {printed, bytes}});
        printed += bytes.size();
    }

    void end(int code) { vm->report(exec_id, {.status = CommandStatus::Exited, .exit_code = code}); }

    std::string exec_id;
    std::string exec;
    std::uint64_t printed = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(terminal_rules, TerminalRig)

BOOST_AUTO_TEST_CASE(a_stream_carries_input_output_sizes_and_the_end_and_can_attach_again) {
    begin(screen, a_shell);
    print("$ ");
    {
        WebSocket first(screen, exec + "/stream");
        first.await_bytes("$ ");
        first.say(R"({"type": "resize", "cols": 100, "rows": 30})");
        first.send("ls\r");
        read_until(vm->channels.accept(), "ls\r");
        BOOST_TEST(vm->take_log() == Log{"resize 100x30"});
    }
    restart();
    vm = host.vm(id);
    printed = 0;
    print("$ missed\xE6");
    WebSocket second(screen, exec + "/stream?stdout_from=2");
    BOOST_TEST(second.await_bytes("\xE6") == "missed\xE6");
    end(3);
    BOOST_TEST(second.await_text("exit")["exit_code"] == 3);
    BOOST_TEST(second.await_close() == 1000);
    BOOST_TEST(second.texts.empty());

    WebSocket late(screen, exec + "/stream");
    BOOST_TEST(late.await_close() == 1000);
    BOOST_TEST(late.bytes == "$ missed\xE6");
    BOOST_TEST(screen.post(exec + "/stdin", R"({"data": "x"})").outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(WebSocket(screen, "/exec/ex_none/stream").outcome == "404 NOT_FOUND");
}

BOOST_AUTO_TEST_CASE(a_pipe_takes_input_until_it_is_closed_and_history_has_none_of_it) {
    begin(screen, R"({"command": "cat", "stdin": "first", "stdin_open": true, "wait_s": 0})");
    BOOST_TEST(read_all(vm->channels.accept()) == "first");
    BOOST_TEST(
        screen.post(exec + "/stdin", R"({"data": "AP8=", "encoding": "base64"})").ok()["written_bytes"] == 2);
    BOOST_TEST(read_all(vm->channels.accept()) == std::string("\0\xFF", 2));
    BOOST_TEST(last_history()["params"]["data"] == "[hidden]");

    WebSocket stream(screen, exec + "/stream");
    vm->report(exec_id, {.err = {0, "oops"}});
    stream.await_bytes("oops");
    BOOST_TEST(stream.await_text("output")["stream"] == "stderr");
    stream.send("last");
    stream.say(R"({"type": "close_stdin"})");
    BOOST_TEST(read_all(vm->channels.accept()) == "last");
    stream.await_text("stdin_closed");
    BOOST_TEST(vm->take_log() == Log{"close input"});
    stream.say(R"({"type": "resize", "cols": 1, "rows": 1})");
    BOOST_TEST(stream.await_text("error")["error"]["code"] == "INVALID_ARGUMENT");
    BOOST_TEST(screen.post(exec + "/stdin", R"({"data": "x"})").outcome() == "400 INVALID_ARGUMENT");
    stream.say("ls");
    BOOST_TEST(stream.await_close() == 1002);

    begin(screen, R"({"command": "cat", "wait_s": 0})");
    BOOST_TEST(
        has(screen.post(exec + "/stdin", R"({"data": "x"})").error()["message"].as_string(), "stdin_open"));
}

BOOST_AUTO_TEST_CASE(rule_17_during_a_hold_a_keys_terminal_can_be_followed_but_takes_no_input) {
    begin(screen, a_shell);
    WebSocket stream(screen, exec + "/stream");
    stream.send("before");
    const Fd input = vm->channels.accept();
    read_until(input, "before");
    take();
    BOOST_TEST(vm->channels.count() == 0);
    stream.send("during");
    BOOST_TEST(stream.await_text("error")["error"]["code"] == "CONTROL_HELD");
    stream.say(R"({"type": "resize", "cols": 1, "rows": 1})");
    BOOST_TEST(stream.await_text("error")["error"]["code"] == "CONTROL_HELD");
    BOOST_TEST(screen.post(exec + "/stdin", R"({"data": "x"})").outcome() == "409 CONTROL_HELD");
    print("still");
    stream.await_bytes("still");
    WebSocket(screen, exec + "/stream").await_bytes("still");
    BOOST_TEST(vm->take_log().empty());
    release();
    stream.send("after");
    BOOST_TEST(read_until(vm->channels.accept(), "after") == "after");

    service->credentials.revoke_key(api.get("/me").ok()["credential"]["id"].as_string());
    pass_time(0ms);
    BOOST_TEST(stream.await_close() == 4002);
}

BOOST_AUTO_TEST_CASE(a_pipe_never_gets_input_with_a_gap_in_it) {
    begin(screen, a_pipe);
    WebSocket stream(screen, exec + "/stream");
    take();
    stream.send("dropped");
    stream.await_text("error");
    release();
    stream.say(R"({"type": "close_stdin"})");
    BOOST_TEST(stream.await_text("error")["error"]["code"] == "CONTROL_HELD");
    BOOST_TEST((vm->channels.count() == 0 && vm->take_log().empty()));
}

BOOST_AUTO_TEST_CASE(rule_13_a_persons_terminal_is_theirs_alone_and_their_keys_are_never_stored) {
    begin(dana, a_shell);
    const std::string own = exec;
    BOOST_TEST(screen.get(own).outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(WebSocket(screen, own + "/stream").outcome == "403 PERMISSION_DENIED");
    BOOST_TEST(WebSocket(make_person("sam"), own + "/stream").outcome == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.post(own + "/stdin", R"({"data": "x"})").outcome() == "403 PERMISSION_DENIED");
    WebSocket stream(dana, own + "/stream");
    stream.send("typed-by-dana");
    print(read_until(vm->channels.accept(), "typed-by-dana"));
    stream.await_bytes("typed-by-dana");
    BOOST_TEST(screen.get("/exec").ok()["data"].at(0)["stdout_bytes"] == 0);
    BOOST_TEST(screen.post(own + "/kill").ok()["stdout"] == "");
    BOOST_TEST(stream.await_text("exit")["status"] == "killed");

    // The same holds in a key's terminal, and for a server that did not see the person type.
    begin(screen, a_shell);
    dana.post(exec + "/stdin", R"({"data": "typed-by-dana"})", {{"Idempotency-Key", "a"}}).ok();
    restart();
    vm = host.vm(id);
    print("typed-by-dana");
    BOOST_TEST(screen.post(exec + "/kill", "", {{"Idempotency-Key", "b"}}).ok()["id"] == exec_id);
    BOOST_TEST(screen.get(exec).ok()["output_dropped"] == true);
    BOOST_TEST(!is_stored("typed-by-dana"));
}

BOOST_AUTO_TEST_CASE(secrets_are_masked_on_a_terminal_and_its_echo_is_not_held_back) {
    api.as_person("dana", password)
        .put("/secrets/TOKEN", R"({"value": "hunter2hunter2", "screen_ids": null})")
        .ok();
    begin(screen, a_shell);
    WebSocket stream(screen, exec + "/stream");
    stream.send("h");
    print(read_until(vm->channels.accept(), "h"));
    BOOST_TEST(stream.await_bytes("h") == "h");
    print(" \x1b[?25h");
    stream.await_bytes("25h");
    screen.post(exec + "/stdin", R"({"data": "\r"})").ok();
    for (const char letter : std::string(" hunter2hunter2.")) {
        print({letter});
    }
    BOOST_TEST(stream.await_bytes(".") == " **************.");
}

BOOST_AUTO_TEST_CASE(an_interactive_command_waits_for_a_slow_stream_which_so_misses_nothing) {
    begin(screen, a_pipe);
    std::optional<WebSocket> stream(std::in_place, screen, exec + "/stream");
    const auto print_until_paused = [&] {
        while (!vm->output_is_paused) {
            print(std::string(64 << 10, 'x'));
            BOOST_REQUIRE(printed < 200'000'000U);
        }
    };
    print_until_paused();
    print(".");
    BOOST_TEST(stream->await_bytes(".").size() == printed);
    BOOST_TEST((!vm->output_is_paused && stream->texts.empty()));
    print_until_paused();
    stream.reset();
    eventually("the output to go on", [&] { return !vm->output_is_paused; });

    print(std::string(2 << 20, 'y'));
    WebSocket late(screen, exec + "/stream");
    BOOST_TEST(late.await_text("output")["offset"] == printed - machine::kept_output_bytes);
}

BOOST_AUTO_TEST_SUITE_END()
