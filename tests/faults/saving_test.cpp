#include <random>
#include <set>

#include <fcntl.h>

#include "common/scope_guard.hpp"
#include "common/system/process.hpp"
#include "tests/faults/small_host.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// What each screen, snapshot and template should hold.
struct Model : SmallHost {
    struct Screen {
        std::string word;
        std::string began_with;
        std::map<std::string, std::string> snapshots;
        bool paused = false;
    };

    template <typename Map>
    auto any_of(Map& map) {
        return std::next(map.begin(), random() % map.size());
    }

    void add(const Response& begun, const std::string& word) {
        const std::string id = api.finish(begun)["screen_id"].as_string();
        screens[id] = {word, word};
        BOOST_TEST(read(id) == word);
    }

    void resume(const std::string& id) {
        if (std::exchange(screens.at(id).paused, false)) {
            api.finish(api.on(id).post("/start"));
        }
        BOOST_TEST(read(id) == screens.at(id).word);
    }

    /// Returns what it did; nothing if that was not possible now.
    const char* step() {
        if (screens.empty()) {
            screens[create()] = {};
            return "create";
        }
        const auto [id, unused] = *any_of(screens);
        Screen& model = screens.at(id);
        Client screen = api.on(id);
        const bool has_room = screens.size() < 4;
        const bool by_snapshot = !model.snapshots.empty() && random() % 3 != 0;
        const auto snapshot =
            by_snapshot ? *any_of(model.snapshots) : std::pair<const std::string, std::string>();
        const Json choice = Json::object({{"snapshot_id", by_snapshot ? Json(snapshot.first) : Json()}});
        switch (random() % 12) {
            case 0:
                if (has_room && !templates.empty()) {
                    const auto from = any_of(templates);
                    add(api.post("/screens", Json::object({{"template_id", from->first}})), from->second);
                    return "create from a template";
                }
                return nullptr;
            case 1:
            case 2:
                model.snapshots[api.finish(screen.post("/snapshots"))["snapshot_id"].as_string()] =
                    model.word;
                return "snapshot";
            case 3:
                if (has_room) {
                    add(screen.post("/fork", choice), by_snapshot ? snapshot.second : model.word);
                    return "fork";
                }
                return nullptr;
            case 4:
            case 5:
                api.finish(screen.post("/reset", choice));
                model.word = by_snapshot ? snapshot.second : model.began_with;
                model.paused = false;
                BOOST_TEST(read(id) == model.word);
                return "reset";
            case 6:
                api.finish(screen.post("/pause"));
                model.paused = true;
                return "pause";
            case 7:
                if (by_snapshot) {
                    BOOST_TEST(screen.del("/snapshots/" + snapshot.first).status == 204);
                    model.snapshots.erase(snapshot.first);
                    return "delete a snapshot";
                }
                api.finish(screen.del(""));
                screens.erase(id);
                return "delete";
            case 8:
                if (templates.size() == 2) {
                    BOOST_TEST(api.del("/templates/" + templates.extract(any_of(templates)).key()).status ==
                               204);
                    return "delete a template";
                }
                templates[api.finish(api.post(
                    "/templates", Json::object({{"screen_id", id}, {"name", random_name()}})))["template_id"]
                              .as_string()] = model.word;
                return "template";
            default:
                resume(id);
                write(id, model.word = random_name());
                return "write";
        }
    }

    std::string random_name() { return "w" + std::to_string(random()); }

    std::mt19937 random{1};
    std::map<std::string, Screen> screens;
    std::map<std::string, std::string> templates;
};

/// A screen that holds "now", with a snapshot that holds "then".
struct Victim : SmallHost {
    Victim() {
        write(id, "then");
        snapshot = screen.finish(screen.post("/snapshots"))["snapshot_id"];
        write(id, "now");
    }

    /// Kills the server after the first step of a call, then after the fourth, and so on; or with
    /// SCREENHOST_TEST_EVERY_STEP after each. `check` follows each try, once the next server has finished
    /// what was begun, and must put things back as they were.
    void at_its_steps(const std::function<Response()>& call, const std::function<void()>& check) {
        const int stride = std::getenv("SCREENHOST_TEST_EVERY_STEP") != nullptr ? 1 : 3;
        for (int steps = 1;; steps += stride) {
            BOOST_TEST_CONTEXT("killed after step " << steps) {
                kill_after(steps);
                try {
                    if (const Response reply = call(); reply.status != 204) {
                        api.finish(reply);
                    }
                } catch (const std::exception& error) {
                    BOOST_TEST_REQUIRE(!is_armed(), error.what());
                }
                const bool survived = is_armed();
                kill_after(0);
                if (!survived) {
                    server.kill();
                    server.start();
                }
                await_operations();
                check_events();
                check();
                if (survived) {
                    BOOST_TEST(steps > 1);
                    return;
                }
            }
        }
    }

    void await_operations() {
        for (const Json& one : api.get("/screens").ok()["data"].items()) {
            Json operation;
            eventually("its operation to end", [&] {
                operation = api.on(one["id"].as_string()).get("/operations?limit=1").ok()["data"].at(0);
                return !api.get("/operations/" + operation["id"].as_string() + "?wait_s=5")
                            .ok()["done_at"]
                            .is_null();
            });
            operation = api.get("/operations/" + operation["id"].as_string()).ok();
            BOOST_TEST_REQUIRE(operation["status"] == "succeeded", operation.dump());
            BOOST_TEST(operation["notice"].is_null());
        }
    }

    /// Each operation in these tests changes its screen, so history must have exactly one event for each.
    void check_events() {
        const auto count = [](Client& client, const std::string& list) {
            std::size_t others = 0;
            for (std::string after;;) {
                const Json page = client.get((list + "?limit=100").append(after)).ok();
                others += std::ranges::count_if(page["data"].items(),
                                                [](const Json& row) { return row["kind"] != "call"; });
                if (page["next"].is_null()) {
                    return others;
                }
                after = "&after=" + page["next"].as_string();
            }
        };
        for (const Json& one : api.get("/screens").ok()["data"].items()) {
            Client its = api.on(one["id"].as_string());
            BOOST_TEST(count(its, "/history") == count(its, "/operations"));
        }
    }

    /// Checks the one screen beside the victim, and deletes it.
    void check_newcomer(const std::string& word) {
        const Json all = api.get("/screens").ok()["data"];
        if (const std::string newest = all.at(0)["id"].as_string(); newest != id) {
            BOOST_TEST(all.size() == 2U);
            BOOST_TEST(read(newest) == word);
            api.finish(api.del("/screens/" + newest));
        }
    }

    Response reset() { return screen.post("/reset", Json::object({{"snapshot_id", snapshot}})); }

    void check_all_is_there() {
        BOOST_TEST(read(id) == "now");
        screen.finish(reset());
        BOOST_TEST(read(id) == "then");
    }

    const std::string id = create();
    Client screen = api.on(id);
    Json snapshot;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(saving_faults)

BOOST_FIXTURE_TEST_CASE(random_steps_leave_each_screen_as_the_model_says_and_no_file_at_the_end, Model) {
    std::set<std::string> kinds;
    for (int steps = 0; steps < 60 || kinds.size() < 11;) {
        if (const char* kind = step()) {
            BOOST_TEST_MESSAGE(kind);
            kinds.insert(kind);
            ++steps;
        }
    }
    for (const auto& [id, model] : screens) {
        resume(id);
        for (const auto& [snapshot, word] : model.snapshots) {
            api.finish(api.on(id).post("/reset", Json::object({{"snapshot_id", snapshot}})));
            BOOST_TEST(read(id) == word);
        }
    }
}

BOOST_FIXTURE_TEST_CASE(a_server_killed_during_a_snapshot_loses_nothing, Victim) {
    at_its_steps([&] { return screen.post("/snapshots"); },
                 [&] {
                     const Json newest = screen.get("/snapshots").ok()["data"].at(0);
                     BOOST_TEST_REQUIRE(newest["id"] != snapshot);
                     BOOST_TEST(read(id) == "now");
                     screen.finish(screen.post("/reset", Json::object({{"snapshot_id", newest["id"]}})));
                     BOOST_TEST(read(id) == "now");
                     screen.del("/snapshots/" + newest["id"].as_string());
                 });
    check_all_is_there();
}

// The original's part is a snapshot's, and the fork's is a create's. This is the handing over between them.
BOOST_FIXTURE_TEST_CASE(a_server_killed_during_a_fork_loses_nothing, Victim) {
    at_its_steps([&] { return screen.post("/fork"); }, [&] { check_newcomer("now"); });
    check_all_is_there();
}

BOOST_FIXTURE_TEST_CASE(a_server_killed_during_a_reset_a_pause_or_a_resume_loses_nothing, Victim) {
    at_its_steps([&] { return reset(); },
                 [&] {
                     BOOST_TEST(read(id) == "then");
                     write(id, "now");
                 });
    const auto resume = [&] {
        screen.finish(screen.post("/start"));
        BOOST_TEST(read(id) == "now");
    };
    at_its_steps([&] { return screen.post("/pause"); },
                 [&] {
                     BOOST_TEST(screen.get("").ok()["state"] == "paused");
                     resume();
                 });
    screen.finish(screen.post("/pause"));
    at_its_steps([&] { return screen.post("/start"); },
                 [&] {
                     BOOST_TEST(read(id) == "now");
                     screen.finish(screen.post("/pause"));
                 });
    resume();
    check_all_is_there();
}

BOOST_FIXTURE_TEST_CASE(a_server_killed_during_a_create_or_a_delete_leaves_nothing_half_done, Victim) {
    const Json body = Json::object({{"screen_id", id}, {"name", "kept"}});
    const std::string made = api.finish(api.post("/templates", body))["template_id"].as_string();
    const Json from_it = Json::object({{"template_id", made}});
    at_its_steps([&] { return api.post("/screens", from_it); }, [&] { check_newcomer("now"); });

    const std::size_t folders_before = folders().size();
    const auto new_child = [&] { return api.finish(api.post("/screens", from_it))["screen_id"].as_string(); };
    std::string child = new_child();
    at_its_steps([&] { return api.del("/screens/" + child); },
                 [&] {
                     BOOST_TEST(folders().size() == folders_before);
                     const auto is_deletion = [](const Json& row) { return row["kind"] == "screen.deleted"; };
                     BOOST_TEST(std::ranges::count_if(api.on(child).get("/history").ok()["data"].items(),
                                                      is_deletion) == 1);
                     child = new_child();
                 });
    kill_after(1);
    BOOST_CHECK_THROW(api.del("/templates/" + made), std::exception);
    server.kill();
    server.start();
    BOOST_TEST(api.get("/templates/" + made).status == 404);
    api.finish(api.on(child).post("/reset", R"({"snapshot_id": null})"));
    check_newcomer("now");
    check_all_is_there();
}

BOOST_FIXTURE_TEST_CASE(a_disk_that_fills_before_or_during_a_save_loses_nothing, Victim) {
    const std::filesystem::path filler = server.state() / "filler";
    const ScopeGuard make_room([&] { remove(filler); });
    // Shrinking the file system takes no time. What is left is for the database.
    const auto fill = [&] {
        const auto kib = [&](std::uintmax_t bytes) { return std::to_string(bytes >> 10) + "k"; };
        const std::filesystem::space_info space = std::filesystem::space(server.state());
        run_checked({"mount", "-o", "remount,size=" + kib(space.capacity - space.available + (40 << 20)),
                     server.state()});
    };
    const auto free = [&] { run_checked({"mount", "-o", "remount,size=16g", server.state()}); };
    const ScopeGuard free_at_last(free);
    const auto is_writing = [&] {
        return !run_process({"find", server.state(), "-path", "*.draft-*/memory-*"}).out.empty();
    };
    for (const char* route : {"/snapshots", "/pause", "/fork"}) {
        for (const bool midway : {false, true}) {
            BOOST_TEST_CONTEXT(route << (midway ? ", midway" : ", beforehand")) {
                if (!midway) {
                    fill();
                }
                const Response begun = screen.post(route);
                if (midway) {
                    while (!is_writing() &&
                           api.get(begun.header("Location").substr(3)).ok()["done_at"].is_null()) {
                    }
                    fill();
                }
                const Json error = begun.status == 202 ? api.await(begun)["error"] : begun.error();
                free();
                BOOST_TEST_MESSAGE(error.dump());
                // The save may have been quicker.
                BOOST_TEST((error["code"] == "NO_CAPACITY" || (midway && error.is_null())), error.dump());
                eventually("the original's operation",
                           [&] { return screen.get("").ok()["operation_id"].is_null(); });
                screen.finish(screen.post("/start"));
                BOOST_TEST(read(id) == "now");
            }
        }
    }

    // With no room at all, even the database refuses.
    fill();
    run_process({"sh", "-c", "cat /dev/zero >$0", filler});
    if (const Response begun = reset(); begun.status == 202) {
        BOOST_TEST(api.await(begun)["status"] == "failed");
    }
    free();
    screen.finish(reset());
    BOOST_TEST(read(id) == "then");
}

BOOST_AUTO_TEST_SUITE_END()
