#include <csignal>
#include <future>
#include <random>
#include <sstream>

#include "common/scope_guard.hpp"
#include "tests/vm/watched_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

constexpr Colour secret_red = 0xFF0000;

Colour colour_near_the_corner(const Pixels& pixels) {
    return pixels.at({pixels.size.width / 10, pixels.size.height / 10});
}

/// Four agents that never rest, and what they have been told.
struct Agents {
    Agents(Server& server, const Client& screen) {
        using Step = void (Agents::*)(Client&, int);
        for (const Step step : {&Agents::type, &Agents::click, &Agents::upload, &Agents::look}) {
            Client own = screen.with_key(server.make_key("read,control,exec"));
            threads.push_back(std::async(std::launch::async, [this, step, own]() mutable {
                for (int round = 0; !done; ++round) {
                    (this->*step)(own, round);
                }
            }));
        }
    }
    ~Agents() { done = true; }

    void stop() {
        done = true;
        for (std::future<void>& thread : threads) {
            thread.get();
        }
    }

    /// Null for a call that was refused.
    Json heed(Client& screen, const Response& reply) {
        if (reply.outcome() == "409 STALE_OBSERVATION") {
            heed(screen, screen.get("/screenshot?size=160x90"));
        } else if (reply.outcome() == "409 CONTROL_HELD") {
            ++refusals;
            Budget(20ms).pause(20ms);
        } else {
            Json body = reply.ok();
            const Json shot = body.has("data") ? body : body["screenshot"];
            if (shot.is_object()) {
                ++frames;
                secret_frames +=
                    colour_near_the_corner(decode_image(from_base64(shot["data"].as_string()))) == secret_red
                        ? 1
                        : 0;
            }
            return body;
        }
        return {};
    }

    void type(Client& screen, int /*round*/) {
        const Json reply = heed(screen, screen.post("/type", Json::object({{"text", std::string(80, 'a')}})));
        if (reply.is_object()) {
            typed += reply["results"].at(0)["typed_chars"].as_int();
            cut_short += reply["status"] == "partial" ? 1 : 0;
        }
    }

    // Every other call is a repeat, which gets a fresh screenshot.
    void click(Client& screen, int round) {
        heed(screen, screen.post("/click", R"({"x": 640, "y": 360, "screenshot": "after",
                                               "screenshot_options": {"size": "160x90", "settle_quiet_ms": 50}})",
                                 {{"Idempotency-Key", std::to_string(round / 2)}}));
    }

    void upload(Client& screen, int round) {
        const std::string path = "/tmp/race/upload-" + std::to_string(round);
        uploads +=
            heed(screen, screen.put("/files?path=" + path, std::string(30'000, 'u'))).is_object() ? 1 : 0;
    }

    void look(Client& screen, int round) {
        heed(screen,
             screen.get(round % 2 == 0 ? "/screenshot?size=160x90" : "/screenshot?size=160x90&settle=true"));
    }

    std::atomic<bool> done = false;
    std::atomic<std::int64_t> typed = 0, cut_short = 0, uploads = 0, refusals = 0, frames = 0,
                              secret_frames = 0;
    std::vector<std::future<void>> threads;
};

/// A hold as the guest saw it, in seconds of its monotonic clock.
struct SeenHold {
    double begin = 0;
    double end = 0;
    std::vector<std::string> uploads;
};

/// What tests/guest/folder_witness.py has seen. The person reads a file at each end of a hold.
struct FolderReport {
    explicit FolderReport(const std::string& output) {
        std::istringstream lines(output);
        std::optional<SeenHold> hold;
        std::string name;
        for (double time = 0; lines >> name >> time;) {
            if (name == "hold-begins") {
                hold = {.begin = time};
            } else if (name == "hold-ends") {
                hold.value().end = time;
                holds.push_back(std::exchange(hold, std::nullopt).value());
            } else if (name.starts_with("upload-")) {
                ++uploads;
                if (hold) {
                    hold->uploads.push_back(name);
                }
            }
        }
    }

    std::vector<SeenHold> holds;
    std::int64_t uploads = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(take_over, WatchedScreen)

BOOST_AUTO_TEST_CASE(rules_7_and_8_no_input_lands_and_no_frame_leaks_whenever_control_is_taken) {
    constexpr int rounds = 12;
    const std::string witness = launch("exec python3 " + install("witness.py"));
    sh("mkdir /tmp/race && echo | tee /tmp/race/hold-begins /tmp/race/hold-ends");
    const std::string folder_witness = launch("exec python3 " + install("folder_witness.py") + " /tmp/race");
    const auto folder_output = [&] {
        return dana.get("/exec/" + folder_witness + "?max_bytes=1048576").ok()["stdout"].as_string();
    };
    eventually("the folder to be watched", [&] { return !folder_output().empty(); });
    await_window("Witness");
    Viewer own(view_link(dana, "interactive"));
    Client linker = screen.with_key(server.make_key("read"));
    const std::string linker_id = linker.get("/v1/me").ok()["credential"]["id"].as_string();
    auto red_in_link = std::async(std::launch::async, [url = view_link(linker)] {
        int count = 0;
        for (Viewer viewer(url); viewer.update();) {
            count += colour_near_the_corner(viewer.picture) == secret_red ? 1 : 0;
        }
        return count;
    });
    std::optional<ScopeGuard> close_link(std::in_place, [&] { dana.del("/v1/keys/" + linker_id).ok(); });

    Agents agents(server, screen);
    std::mt19937 random(7);
    for (int round = 0; round < rounds; ++round) {
        const std::int64_t before = agents.typed;
        eventually("the agents to be at work", [&] { return agents.typed > before; });
        const std::int64_t moment = agents.frames + static_cast<std::int64_t>(random() % 8);
        eventually("a random point in their work", [&] { return agents.frames >= moment; });
        take();
        BOOST_TEST(dana.get("/files?path=/tmp/race/hold-begins").body == "\n");
        own.tap(keysym::f1);
        own.await([&] { return colour_near_the_corner(own.picture) == secret_red; });
        const std::int64_t enough_tries = agents.refusals + 40;
        eventually("the agents to try while the secret shows",
                   [&] { return agents.refusals >= enough_tries; });
        own.tap(keysym::f2);
        own.await([&] { return !own.picture.find(secret_red); });
        BOOST_TEST(dana.get("/files?path=/tmp/race/hold-ends").body == "\n");
        eventually("the end to be noted",
                   [&] { return std::ssize(FolderReport(folder_output()).holds) > round; });
        dana.del("/control").ok();
    }
    agents.stop();
    close_link.reset();
    hand_back();
    press("F12");

    const Json report = Json::parse(
        screen.get("/exec/" + witness + "?wait_s=25&max_bytes=1048576").ok()["stdout"].as_string());
    eventually("the last upload to be noted",
               [&] { return FolderReport(folder_output()).uploads >= agents.uploads; });
    const FolderReport folder(folder_output());
    BOOST_TEST(folder.uploads == agents.uploads);
    BOOST_TEST(std::ssize(folder.holds) == rounds);
    const Json times = report["times"];
    for (const SeenHold& hold : folder.holds) {
        BOOST_TEST(hold.uploads.empty(), hold.uploads.size() << " uploads landed in a hold");
        for (const Json& event : times.items()) {
            if (const double time = event.as_double(); time > hold.begin && time < hold.end) {
                BOOST_ERROR("Input landed " << time - hold.begin << " s into a hold of "
                                            << hold.end - hold.begin << " s");
            }
        }
    }
    // The two witnesses share a clock: agents were at work both before the first hold and after it.
    BOOST_TEST(times.at(0).as_double() <= folder.holds.at(0).begin);
    BOOST_TEST(times.at(times.size() - 1).as_double() >= folder.holds.at(0).end);
    BOOST_TEST(report["characters"] == agents.typed.load());
    BOOST_TEST(agents.secret_frames == 0);
    BOOST_TEST(red_in_link.get() == 0);
    BOOST_TEST(
        (agents.cut_short > 0 && agents.refusals > rounds && agents.frames > rounds && agents.uploads > 0));
    BOOST_TEST_MESSAGE("typed " << agents.typed << ", cut short " << agents.cut_short << ", refusals "
                                << agents.refusals << ", frames " << agents.frames << ", uploads "
                                << agents.uploads);
}

BOOST_AUTO_TEST_CASE(rule_7_an_agents_keys_come_up_and_a_persons_input_needs_no_helper) {
    const std::string helper = sh("pidof screenhost-desktop");
    const auto wake_helper = [&] {
        shell(dana, "kill -CONT " + helper);
        eventually("the helper", [&] { return screen.get("").ok()["health"]["input"] == "ok"; });
    };
    open_editor();
    Viewer viewer(view_link(dana, "interactive"));
    act(R"([{"type": "key_down", "keys": "ctrl"}, {"type": "mouse_down", "x": 900, "y": 500}])");
    sh("kill -STOP " + helper);
    take();
    viewer.type("Plain <text>");
    hand_back(viewer);
    // Only the helper can clear the clipboard, and until it has, keys are kept out.
    BOOST_TEST(screen.post("/exec", R"({"command": "true"})").outcome() == "503 SCREEN_UNAVAILABLE");
    wake_helper();
    BOOST_TEST(held_down() == "");
    BOOST_TEST(received()["text"] == "Plain <text>");
}

BOOST_AUTO_TEST_CASE(rule_7_control_can_be_taken_while_the_whole_vm_stands_still) {
    open_editor();
    const int qemu = qemu_pid();
    const Json before = screen.get("").ok()["last_action_at"];
    auto typing = std::async(std::launch::async, [client = screen]() mutable {
        return client.post("/type", Json::object({{"text", std::string(200, 'a')}, {"delay_ms", 50}}));
    });
    eventually("typing to begin", [&] { return screen.get("").ok()["last_action_at"] != before; });
    {
        ::kill(qemu, SIGSTOP);
        const ScopeGuard resume([&] { ::kill(qemu, SIGCONT); });
        take();
        BOOST_TEST(screen.get("/screenshot").outcome() == "409 CONTROL_HELD");
    }
    const Response reply = typing.get();
    BOOST_TEST(reply.body.find("CONTROL_HELD") != std::string::npos);
    hand_back();
    BOOST_TEST(received()["text"].as_string().size() < 200U);
    BOOST_TEST(held_down() == "");
}

BOOST_AUTO_TEST_CASE(rules_6_and_9_a_command_runs_on_through_a_hold) {
    const std::string exec = launch("until [ -e /tmp/go-on ]; do sleep 0.1; done; echo went on");
    take();
    BOOST_TEST(dana.get("/exec").ok()["data"].at(0)["id"] == exec);
    dana.put("/files?path=/tmp/go-on", "").ok();
    BOOST_TEST(screen.get("/exec/" + exec + "?wait_s=25").ok()["stdout"] == "went on\n");
}

BOOST_AUTO_TEST_CASE(rules_10_to_12_a_hold_survives_a_crash_and_ends_by_the_real_clock) {
    open_editor();
    const ScopeGuard usual([&] {
        server.restart_with({});
        eventually("the helper", [&] { return screen.get("").ok()["health"]["exec"] == "ok"; });
    });
    take();
    dana.post("/type", R"({"text": "hunter2", "via": "paste"})").ok();
    const Json held = screen.get("/control").ok();
    server.kill();
    server.start();
    BOOST_TEST(screen.get("/control").ok() == held);

    server.restart_with({"--control-idle-s", "2"});
    take();
    BOOST_TEST(screen.get("/control?wait_s=25&held=true").ok()["held"] == false);
    eventually("the event", [&] {
        return screen.get("/history?limit=1").ok()["data"].at(0)["params"]["reason"] == "idle";
    });
    BOOST_TEST(screen.post("/click").outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(screen.get("/clipboard").ok()["text"] == "");
    look();
    BOOST_TEST(received()["text"] == "hunter2");
}

BOOST_AUTO_TEST_SUITE_END()
