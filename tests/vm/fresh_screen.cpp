#include "tests/vm/fresh_screen.hpp"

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
        if (shared_state.server) {
            std::cout << "The server's log:\n" << read_file(shared_state.server->state() / "server.log");
        }
        shared_state.server.reset();
        shared_state.scratch.reset();
    }
};

BOOST_TEST_GLOBAL_FIXTURE(SharedTeardown);

}  // namespace

Server& shared_server() {
    if (!shared_state.server) {
        // Hard links to the image and to the shared saves need their file system.
        start_shared_server(shared_state.server, shared_state.scratch.emplace("/var/tmp").path());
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

FreshScreen::FreshScreen(Json (*source)())
    : id(api.finish(
                api.post("/screens", source().set("name", "fresh").set("kind", "disposable")))["screen_id"]
             .as_string()) {}

FreshScreen::~FreshScreen() {
    BOOST_CHECK_NO_THROW(server.delete_all_screens());
}

std::string FreshScreen::launch(const std::string& command) {
    return screen.post("/exec", Json::object({{"command", command}, {"wait_s", 0}})).ok()["id"].as_string();
}

void FreshScreen::await_window(const std::string& title) {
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

void FreshScreen::upload(const std::string& path, const std::string& bytes) {
    screen.put("/files?path=" + cli::percent_encode(path), bytes).ok();
}

std::string FreshScreen::download(const std::string& path) {
    const Response response = screen.get("/files?path=" + cli::percent_encode(path));
    BOOST_TEST_REQUIRE(response.outcome() == "200");
    return response.body;
}

std::string FreshScreen::install(const std::string& name) {
    std::string path = "/tmp/" + name;
    screen.put("/files?mode=0755&path=" + path, read_file(SCREENHOST_SOURCE_DIR "/tests/guest/" + name)).ok();
    return path;
}

Json FreshScreen::act(const Body& actions) {
    Json reply = screen.post("/actions", R"({"space": [1920, 1080], "actions": )" + actions.bytes + "}").ok();
    if (reply["status"] != "completed") {
        throw std::runtime_error("An action failed: " + clip(reply.dump(), 3000));
    }
    return reply;
}

Pixels FreshScreen::look() {
    const Response response = screen.get("/screenshot/image?size=full&cursor=false");
    BOOST_TEST_REQUIRE(response.outcome() == "200");
    return decode_image(response.body);
}

}  // namespace screenhost::test
