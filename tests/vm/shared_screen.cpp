#include "tests/vm/shared_screen.hpp"

#include <iostream>

#include "tests/support/scratch.hpp"

namespace screenhost::test {
namespace {

struct SharedState {
    std::optional<Scratch> scratch;
    std::optional<Server> server;
};

SharedState shared_state;

struct SharedTeardown {
    static void teardown() {
        if (shared_state.server && shared_state.scratch) {
            shared_state.server->delete_all_screens();
            std::cout << "The server's log:\n" << read_file(shared_state.server->state() / "server.log");
        }
        shared_state.server.reset();
        shared_state.scratch.reset();
    }
};

BOOST_TEST_GLOBAL_FIXTURE(SharedTeardown);

std::string running_shared_screen(Client& api) {
    Json found = api.get("/screens?label=role:shared").ok()["data"].at(0);
    if (found.is_null()) {
        return api
            .finish(api.post(
                "/screens",
                R"({"name": "shared", "kind": "disposable", "labels": {"role": "shared"}})"))["screen_id"]
            .as_string();
    }
    Client screen = api.on(found["id"].as_string());
    eventually(
        "the shared screen to be healthy",
        [&] {
            found = screen.get("").ok();
            if (found["state"] == "stopped" || found["state"] == "failed") {
                screen.finish(screen.post("/start"));
            }
            return found["health"]["exec"] == "ok" && found["health"]["input"] == "ok";
        },
        600s);
    return found["id"].as_string();
}

}  // namespace

Server& shared_server() {
    if (!shared_state.server) {
        const char* kept = std::getenv("SCREENHOST_TEST_STATE");
        shared_state.server.emplace(kept != nullptr ? kept : shared_state.scratch.emplace().path(),
                                    std::vector<std::string>{"--keep-deleted-days", "0"});
    }
    return *shared_state.server;
}

std::string shell(Client& screen, const std::string& command) {
    Json exec =
        screen.post("/exec", Json::object({{"command", command}, {"timeout_s", 600}, {"max_bytes", 1 << 20}}))
            .ok();
    while (exec["status"] == "running") {
        exec = screen.get("/exec/" + exec["id"].as_string() + "?wait_s=25&max_bytes=1048576").ok();
    }
    if (exec["exit_code"] != 0) {
        throw std::runtime_error("'" + command + "' failed: " + clip(exec.dump(), 3000));
    }
    return exec["stdout"].as_string();
}

SharedScreen::SharedScreen() : id(running_shared_screen(api)) {}

SharedScreen::~SharedScreen() {
    for (const std::string& exec : launched_) {
        BOOST_CHECK_NO_THROW(screen.post("/exec/" + exec + "/kill", R"({"signal": "KILL"})").ok());
        BOOST_CHECK_NO_THROW(screen.get("/exec/" + exec + "?wait_s=25").ok());
    }
}

std::string SharedScreen::launch(const std::string& command) {
    return launched_.emplace_back(
        screen.post("/exec", Json::object({{"command", command}, {"wait_s", 0}})).ok()["id"].as_string());
}

void SharedScreen::await_window(const std::string& title) {
    eventually(
        "a window named " + title,
        [&] {
            const Json exec =
                screen.post("/exec", R"({"argv": ["xdotool", "getactivewindow", "getwindowname"]})").ok();
            return exec["stdout"].as_string().find(title) != std::string::npos;
        },
        400s);
    act(R"([{"type": "settle", "quiet_ms": 700, "max_ms": 5000}])");
}

void SharedScreen::upload(const std::string& path, const std::string& bytes) {
    screen.put("/files?path=" + cli::percent_encode(path), bytes).ok();
}

std::string SharedScreen::download(const std::string& path) {
    const Response response = screen.get("/files?path=" + cli::percent_encode(path));
    BOOST_TEST_REQUIRE(response.outcome() == "200");
    return response.body;
}

std::string SharedScreen::install(const std::string& name) {
    std::string path = "/tmp/" + name;
    screen.put("/files?mode=0755&path=" + path, read_file(SCREENHOST_SOURCE_DIR "/tests/guest/" + name)).ok();
    return path;
}

Json SharedScreen::act(const Body& actions) {
    Json reply = screen.post("/actions", R"({"space": [1920, 1080], "actions": )" + actions.bytes + "}").ok();
    if (reply["status"] != "completed") {
        throw std::runtime_error("An action failed: " + clip(reply.dump(), 3000));
    }
    return reply;
}

Pixels SharedScreen::look() {
    const Response response = screen.get("/screenshot/image?size=full&cursor=false");
    BOOST_TEST_REQUIRE(response.outcome() == "200");
    return decode_image(response.body);
}

}  // namespace screenhost::test
