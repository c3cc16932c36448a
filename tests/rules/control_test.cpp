#include <sys/socket.h>

#include "tests/rules/rig.hpp"
#include "tests/support/contract.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

constexpr const char* a_click = R"({"x": 1, "y": 1})";

std::future<Response> in_background(const Client& client, const std::string& path) {
    return std::async(std::launch::async, [copy = client, path]() mutable { return copy.get(path); });
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(control_rules, PeopleRig)

BOOST_AUTO_TEST_CASE(rule_4_a_key_can_neither_take_nor_release_control) {
    BOOST_TEST(screen.post("/control").outcome() == "403 HUMAN_ONLY");
    const Json taken = dana.post("/control").ok();
    BOOST_TEST(taken["held_by"]["name"] == "dana");
    BOOST_TEST(taken["since"] == format_time(clock.now()));
    BOOST_TEST(screen.del("/control").outcome() == "403 HUMAN_ONLY");
    // A key counts as a key, whatever else comes with it.
    BOOST_TEST(screen.del("/control", dana.usual_headers()).outcome() == "403 HUMAN_ONLY");
    BOOST_TEST(screen.get("").ok()["control"] == taken);
    BOOST_TEST(dana.del("/control").ok()["held"] == false);
    BOOST_TEST(dana.del("/control").ok()["held"] == false);
}

BOOST_AUTO_TEST_CASE(
    rule_5_every_route_is_classified_and_a_hold_refuses_those_that_see_or_change_the_desktop) {
    // A new route belongs here only if it can neither show nor change the desktop.
    const std::set<std::string> harmless = {
        "createScreen",  "listScreens",        "getScreen",     "updateScreen",     "startScreen",
        "restoreScreen", "listOperations",     "getOperation",  "listExecs",        "getExec",
        "createViewer",  "openViewer",         "checkViewer",   "getControl",       "runTurn",
        "listHistory",   "getSavedScreenshot", "signIn",        "signOut",          "createKey",
        "listKeys",      "revokeKey",          "getMe",         "getOpenApi",       "getHealth",
        "getReady",      "getMetrics",         "listTemplates", "getTemplate",      "deleteTemplate",
        "listSnapshots", "listSecrets",        "setSecret",     "deleteSecret",     "callMcp",
        "openMcpStream", "endMcpSession",      "listHosts",     "takeFleetChanges", "purgeScreen",
        "getHandover",   "openDevTools",       "streamExec",    "listPorts",        "getPort",
        "closePort"};
    take();
    std::size_t refused = 0;
    for (auto [path, item] : openapi()["paths"].members()) {
        if (const std::size_t at = path.find("{screen_id}"); at != std::string::npos) {
            path.replace(at, 11, id);
        }
        std::erase_if(path, [](char c) { return c == '{' || c == '}'; });
        for (auto [method, operation] : item.deep_copy().erase("parameters").members()) {
            std::transform(method.begin(), method.end(), method.begin(), ::toupper);
            const bool allowed = harmless.contains(operation["operationId"].as_string());
            const Response reply = path == "/templates" && method == "POST"
                                       ? api.post(path, Json::object({{"screen_id", id}}))
                                       : api.send({method, "/v1" + path});
            BOOST_TEST_CONTEXT(operation["operationId"]) {
                BOOST_TEST(operation["x-hold"] == (allowed ? "allowed" : "refused"));
                if (operation.has("x-people-only")) {
                    BOOST_TEST(reply.outcome() == "403 HUMAN_ONLY");
                    continue;
                }
                BOOST_TEST((reply.outcome() == "409 CONTROL_HELD") == !allowed);
                if (!allowed) {
                    BOOST_TEST(reply.error()["retry_after"] == 300);
                    BOOST_TEST(reply.error()["outcome"] == "not_applied");
                    ++refused;
                }
            }
        }
    }
    BOOST_TEST(refused >= 20U);
    BOOST_TEST(vm->take_log().empty());
    BOOST_TEST(screen.get("").ok()["state"] == "running");
}

BOOST_AUTO_TEST_CASE(rule_5_a_held_screen_does_not_expire_and_its_end_cannot_be_moved) {
    screen.finish(screen.post("/convert", R"({"kind": "disposable"})"));
    screen.patch("", Json::object({{"ends_at", format_time(clock.now() + 10s)}})).ok();
    take();
    BOOST_TEST(screen.patch("", R"({"ends_at": null})").outcome() == "409 CONTROL_HELD");
    BOOST_TEST(screen.patch("", R"({"color": "pink"})").status == 200);
    pass_time(100s);
    BOOST_TEST(screen.get("").ok()["state"] == "running");
    release();
    pass_time(0ms);
    eventually("the screen to end", [&] { return screen.get("").status == 404; });
}

BOOST_AUTO_TEST_CASE(rule_5_control_cannot_be_taken_during_an_operation) {
    host.slow_boots = true;
    const Response restarting = screen.post("/restart");
    BOOST_TEST(dana.post("/control").outcome() == "409 OPERATION_IN_PROGRESS");
    eventually("the new boot",
               [&] { return screen.get(restarting.header("Location")).ok()["progress"] == "booting"; });
    host.vm(id)->booting.open();
    screen.finish(restarting);
    screen.finish(screen.post("/stop"));
    BOOST_TEST(dana.post("/control").outcome() == "409 SCREEN_NOT_RUNNING");
}

BOOST_AUTO_TEST_CASE(rule_6_an_agent_still_reads_status_and_history_and_follows_its_commands) {
    const std::string earlier = shot();
    const std::string exec =
        screen.post("/exec", R"({"command": "build", "wait_s": 0})").ok()["id"].as_string();
    std::future<Response> following = in_background(screen, "/exec/" + exec + "?wait_s=25");
    take();
    std::future<Response> waiting = in_background(screen, "/control?wait_s=25&held=true");
    vm->report(exec, {.out = {0, "done"}, .status = machine::CommandStatus::Exited, .exit_code = 0});
    BOOST_TEST(following.get().ok()["stdout"] == "done");
    BOOST_TEST(screen.get("").ok()["control"]["held"] == true);
    BOOST_TEST(last_history()["kind"] == "control.taken");
    BOOST_TEST(screen.get("/screenshots/" + earlier).status == 200);
    release();
    BOOST_TEST(waiting.get().ok()["held"] == false);
}

BOOST_AUTO_TEST_CASE(rule_7_nothing_from_an_agent_lands_once_control_is_taken) {
    screen.post("/actions", R"({"actions": [{"type": "key_down", "keys": "a"}]})").ok();
    const Fd upload = screen.open_raw("PUT", "/files?path=late", "Content-Length: 4\r\n");
    write_all(upload, "ab");
    std::future<Response> slow = queue("/actions", R"({"actions": [
        {"type": "click"}, {"type": "type", "text": "never"}, {"type": "click"}], "gap_ms": 5000, "screenshot": "after"})");
    std::future<Response> queued = queue("/click", a_click);
    std::set<std::string> before;
    eventually("the calls to be under way", [&] {
        for (const std::string& entry : vm->take_log()) {
            before.insert(entry);
        }
        return before.contains("click") && before.contains("upload late");
    });
    take();
    BOOST_TEST(vm->take_log() == Log({"release all"}), boost::test_tools::per_element());

    const Json partial = slow.get().ok();
    BOOST_TEST(partial["status"] == "partial");
    BOOST_TEST(partial["results"].at(1)["error"]["code"] == "CONTROL_HELD");
    BOOST_TEST(partial["results"].at(2)["status"] == "not_executed");
    BOOST_TEST(partial["screenshot"].is_null());
    BOOST_TEST(queued.get().outcome() == "409 CONTROL_HELD");
    release();
    ::send(upload.get(), "cd", 2, MSG_NOSIGNAL);
    std::array<char, 12> status{};
    ::recv(upload.get(), status.data(), status.size(), MSG_WAITALL);
    BOOST_TEST(std::string(status.data(), status.size()) == "HTTP/1.1 409");
    BOOST_TEST(!vm->file("late"));
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_7_a_button_that_an_agent_holds_comes_up) {
    screen.post("/actions", R"({"actions": [{"type": "mouse_down"}]})").ok();
    BOOST_TEST(vm->take_log() == Log({"left down"}), boost::test_tools::per_element());
    take();
    BOOST_TEST(vm->take_log() == Log({"release all"}), boost::test_tools::per_element());
    // Its timer must not let go of a button that the person holds later.
    pass_time(screens::HeldInput::limit + 1s);
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_7_typing_stops_and_says_how_much_went_in) {
    vm->hang.close();
    std::future<Response> typing = queue("/type", R"({"text": "abc"})");
    eventually("the first character", [&] { return vm->hang.waiting() > 0; });
    vm->typing.close();
    vm->hang.open();
    eventually("the second", [&] { return vm->typing.waiting() > 0; });
    take();
    const Json result = typing.get().ok()["results"].at(0);
    BOOST_TEST(result["typed_chars"] == 1);
    BOOST_TEST(result["error"]["code"] == "CONTROL_HELD");
    BOOST_TEST(result["error"]["outcome"] == "unknown");
}

BOOST_AUTO_TEST_CASE(rule_7_taking_control_answers_while_the_guest_is_hung) {
    vm->hang.close();
    std::future<Response> stuck = queue("/click", a_click);
    eventually("the click to hang", [&] { return vm->hang.waiting() > 0; });
    take();
    BOOST_TEST(vm->hang.waiting() == 1);
    vm->hang.open();
    stuck.get();
}

BOOST_AUTO_TEST_CASE(rule_7_keys_cannot_use_up_the_connections_that_a_person_needs) {
    const screens::Caller key = service->credentials.authenticate_key(api.key());
    std::vector<screens::Gate::Seat> open;
    eventually("all seats", [&] {
        try {
            while (open.size() < screens::Gate::max_open_for_keys) {
                open.push_back(service->gate.count(key));
            }
        } catch (const Error&) {
            return false;  // A call of the set-up is still ending.
        }
        return true;
    });
    BOOST_TEST(screen.get("/control?wait_s=25").outcome() == "429 RATE_LIMITED");
    take();
    Viewer(view_link(dana, "interactive")).refresh();
    open.pop_back();
    BOOST_TEST(control()["held"] == true);
}

BOOST_AUTO_TEST_CASE(rule_7_a_refused_call_takes_no_place_in_front_of_the_persons_input) {
    take();
    const screens::ScreenPtr held = service->registry.find(screens::Scope::whole_server(), id);
    const screens::Caller key = service->credentials.authenticate_key(api.key());
    const screens::Access input{Control, screens::Target::Input};
    screens::Arrival arrival = service->gate.arrive(key, input, held);
    dana.post("/click", a_click).ok();
    release();
    const auto admit = [&] { service->gate.admit(key, input, "", std::move(arrival)); };
    BOOST_CHECK_THROW(admit(), Error);
}

BOOST_AUTO_TEST_CASE(rule_8_no_frame_reaches_a_waiting_screenshot_or_a_replayed_call) {
    const Headers once = {{"Idempotency-Key", "once"}};
    const char* body = R"({"screenshot": "after", "screenshot_options": {"settle_quiet_ms": 0}})";
    BOOST_TEST(screen.post("/click", body, once).ok()["screenshot"].is_object());
    std::future<Response> settling =
        queue("/actions", R"({"actions": [{"type": "settle", "quiet_ms": 2000, "max_ms": 5000},
                                                                      {"type": "screenshot"}]})");
    take();
    BOOST_TEST(settling.get().outcome() == "409 CONTROL_HELD");
    const Response replayed = screen.post("/click", body, once);
    BOOST_TEST(replayed.header("Idempotent-Replayed") == "true");
    BOOST_TEST(replayed.ok()["screenshot"].is_null());
    const std::string persons = dana.get("/screenshot").ok()["screenshot_id"].as_string();
    release();
    BOOST_TEST(screen.get("/screenshots/" + persons).status == 404);
}

BOOST_AUTO_TEST_CASE(rule_9_commands_run_on_and_a_person_can_list_and_stop_them) {
    const Json exec = screen.post("/exec", R"({"command": "python3 agent.py", "wait_s": 0})").ok();
    take();
    const Json running = dana.get("/exec").ok()["data"];
    BOOST_TEST(running.size() == 1U);
    BOOST_TEST(running.at(0)["command"] == "python3 agent.py");
    BOOST_TEST(running.at(0)["status"] == "running");
    BOOST_TEST(dana.post("/exec/" + exec["id"].as_string() + "/kill").ok()["status"] == "killed");
    BOOST_TEST(dana.get("/exec").ok()["data"].size() == 0U);
}

BOOST_AUTO_TEST_CASE(rule_10_control_ends_after_5_minutes_without_input_and_each_event_restarts_the_timer) {
    Viewer viewer(view_link(dana, "interactive"));
    take();
    BOOST_TEST(control()["releases_at"] == format_time(clock.now() + 5min));
    const std::vector<std::function<void()>> inputs = {
        [&] { viewer.tap('a'); }, [&] { viewer.pointer({1, 1}); }, [&] { dana.post("/click", a_click).ok(); },
        [&] { take(); }};
    for (const auto& input : inputs) {
        pass_time(5min - 1ms);
        input();
        deliver(viewer);
    }
    pass_time(5min - 1ms);
    dana.get("/screenshot").ok();
    viewer.refresh();
    BOOST_TEST(control()["held"] == true);
    pass_time(501ms);
    BOOST_TEST(control()["held"] == false);
    BOOST_TEST(last_history()["params"]["reason"] == "idle");
}

BOOST_AUTO_TEST_CASE(rule_11_control_outlasts_the_tab_the_server_and_a_reboot) {
    take();
    Viewer(view_link(dana, "interactive")).refresh();
    const Json held = control();
    restart();
    BOOST_TEST(control() == held);
    BOOST_TEST(screen.get("/screenshot").outcome() == "409 CONTROL_HELD");
    host.happen(id, machine::GuestEvent::Rebooted);
    pass_time(1s);
    await_state("running");
    BOOST_TEST(dana.post("/click", a_click).status == 200);
    host.happen(id, machine::GuestEvent::PoweredOff);
    pass_time(1s);
    BOOST_TEST(control()["held"] == false);
    BOOST_TEST(last_history()["params"]["reason"] == "screen_stopped");
}

BOOST_AUTO_TEST_CASE(rule_11_a_second_person_sees_who_has_control_and_can_only_watch) {
    Client sam = make_person("sam");
    take();
    BOOST_TEST(sam.get("/control").ok()["held_by"]["name"] == "dana");
    Viewer viewer(view_link(sam, "interactive"));
    BOOST_TEST(viewer.picture.at({900, 900}) == 0x282828U);
    BOOST_TEST(sam.get("/screenshot").status == 200);
    viewer.tap('a');
    deliver(viewer);
    for (const Response& refused :
         {sam.post("/control"), sam.del("/control"), sam.post("/click", a_click), sam.get("/clipboard"),
          sam.post("/exec", R"({"command": "xdotool key a"})"), sam.post("/stop")}) {
        BOOST_TEST(refused.outcome() == "409 CONTROL_HELD");
    }
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(rule_12_each_key_must_look_after_a_persons_input_even_across_a_restart) {
    Client second = screen.with_key(make_key({Read, Control}));
    const Json planned = Json::object({{"screenshot_id", shot()}});
    take();
    release();
    BOOST_TEST(
        screen
            .post("/actions", Json::object({{"screenshot_id", planned["screenshot_id"]},
                                            {"actions", Json::parse(R"([{"type": "cursor_position"}])")}}))
            .status == 200);
    intervene();
    restart();
    BOOST_TEST(screen.post("/click", a_click).outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(
        screen.post("/actions", R"({"actions": [{"type": "screenshot"}, {"type": "click"}]})").outcome() ==
        "409 STALE_OBSERVATION");
    shot();
    BOOST_TEST(screen.post("/click", planned).outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(vm->take_log().empty());
    restart();
    BOOST_TEST(screen.post("/click", a_click).status == 200);
    BOOST_TEST(second.post("/click", a_click).outcome() == "409 STALE_OBSERVATION");
    second.post("/actions", R"({"actions": [{"type": "screenshot"}]})").ok();
    BOOST_TEST(second.post("/click", a_click).status == 200);
    intervene();
    BOOST_TEST(second.post("/click", a_click).outcome() == "409 STALE_OBSERVATION");
}

BOOST_AUTO_TEST_CASE(rule_12_a_failed_read_is_no_look_and_a_repeat_is_one_only_with_a_new_picture) {
    const auto repeat = [&](const char* key, const char* path, const char* body) {
        return screen.post(path, body, {{"Idempotency-Key", key}}).ok();
    };
    const char* read = R"({"op": "read"})";
    const char* with_tree = R"({"actions": [{"type": "click"}], "tree": "after"})";
    const char* with_both = R"({"actions": [{"type": "click"}], "tree": "after", "screenshot": "after"})";
    const auto repeat_blind = [&] {
        repeat("plain", "/click", a_click);
        repeat("page", "/page", read);
        return repeat("tree", "/actions", with_tree);
    };
    repeat_blind();
    repeat("both", "/actions", with_both);
    intervene();

    vm->desk.while_reading = [](const Budget& /*budget*/) {
        throw Error(Code::UnsupportedCapability, "The fake has no tree.");
    };
    BOOST_TEST(screen.get("/accessibility").outcome() == "409 UNSUPPORTED_CAPABILITY");
    BOOST_TEST(repeat_blind()["tree"].is_null());
    BOOST_TEST(screen.post("/click", a_click).outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(vm->take_log().empty());

    BOOST_TEST(repeat("both", "/actions", with_both)["screenshot"].is_object());
    BOOST_TEST(screen.post("/click", a_click).status == 200);
}

BOOST_AUTO_TEST_CASE(rule_13_nothing_that_a_person_does_is_stored_but_that_they_had_control) {
    const Json before = last_history();
    Viewer viewer(view_link(dana, "interactive"));
    take();
    viewer.type("hunter2");
    deliver(viewer);
    const Json seen = dana.get("/screenshot").ok();
    dana.post("/type",
              Json::object(
                  {{"text", "hunter2"}, {"screenshot", "after"}, {"screenshot_id", seen["screenshot_id"]}}),
              {{"Idempotency-Key", "k"}})
        .ok();
    dana.put("/clipboard", R"({"text": "hunter2"})").ok();
    dana.get("/clipboard").ok();
    release();

    const Json rows = screen.get("/history?since=" + before["id"].as_string()).ok()["data"];
    BOOST_TEST_REQUIRE(rows.size() == 2U);
    BOOST_TEST(rows.at(0)["kind"] == "control.taken");
    BOOST_TEST(rows.at(0)["actor"]["user_name"] == "dana");
    BOOST_TEST(rows.at(1)["kind"] == "control.released");
    BOOST_TEST(rows.at(1)["params"]["reason"] == "released");
    BOOST_TEST(is_stored("control.taken"));
    BOOST_TEST(!is_stored("hunter2"));
    BOOST_TEST(!is_stored(seen["screenshot_id"].as_string()));
    BOOST_TEST(std::filesystem::is_empty(folder.path() / "screenshots"));
}

BOOST_AUTO_TEST_CASE(rule_13_pasted_text_leaves_the_clipboard_when_control_ends) {
    screen.put("/clipboard", R"({"text": "the agent's"})").ok();
    intervene();
    BOOST_TEST(vm->clipboard_text() == "the agent's");

    const std::vector<std::function<void()>> endings = {
        [&] { release(); },
        [&] {
            restart();
            pass_time(6min);
        },
        [&] {
            vm->clipboard_fails = true;
            release();
            shot();
            for (const Response& refused :
                 {screen.get("/clipboard"), screen.post("/press", R"({"keys": "ctrl+v"})"),
                  screen.post("/exec", R"({"command": "xclip -o"})")}) {
                BOOST_TEST(refused.outcome() == "503 SCREEN_UNAVAILABLE");
            }
            vm->clipboard_fails = false;
            BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");
        }};
    for (const auto& ending : endings) {
        take();
        dana.post("/type", R"({"text": "hunter2", "via": "paste"})").ok();
        BOOST_TEST(vm->clipboard_text() == "hunter2");
        ending();
        BOOST_TEST(control()["held"] == false);
        BOOST_TEST(vm->clipboard_text() == "");
    }
}

BOOST_AUTO_TEST_CASE(rule_16_no_route_carries_a_message_between_an_agent_and_a_person) {
    const char* note = R"({"message": "please sign in"})";
    for (const Response& refused : {screen.post("/viewer", note), dana.post("/control", note)}) {
        BOOST_TEST(refused.error()["details"]["problem"] == "unknown_field");
    }
    BOOST_TEST(!is_stored("please sign in"));
    BOOST_TEST(screen.post("/viewer").status == 201);
}

BOOST_AUTO_TEST_SUITE_END()
