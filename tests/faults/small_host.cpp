#include "tests/faults/small_host.hpp"

#include <sys/mount.h>

#include "common/system/fd.hpp"

namespace screenhost::test {
namespace {

constexpr const char* small_shape =
    R"({"kind": "disposable", "desktop": "640x480", "resources": {"vcpu": 1, "memory_mb": 512}})";

struct SmallServer {
    SmallServer() {
        if (::mount("small", state.path().c_str(), "tmpfs", 0, "size=16g,mode=700") != 0) {
            throw std::runtime_error("Cannot mount a file system for the state");
        }
        server.emplace(state.path(), std::vector<std::string>{"--pool", "0", "--keep-deleted-days", "0"},
                       std::vector<std::string>{"LD_PRELOAD=" SCREENHOST_BUILD_DIR "/tests/libkill_point.so",
                                                "KILL_POINT=" + kill_point.string()});
        // The first create asks for the boot save, which needs no screen.
        Client api = server->client();
        api.post("/screens", small_shape).ok();
        eventually("the first boot",
                   [&] { return api.get("/screens").ok()["data"].at(0)["state"] == "starting"; });
        server->delete_all_screens();
        eventually(
            "the boot save",
            [&] {
                return read_file(state.path() / "server.log").find("now start from memory") !=
                       std::string::npos;
            },
            600s);
    }

    ~SmallServer() {
        server.reset();
        ::umount2(state.path().c_str(), MNT_DETACH);
    }

    Scratch state;
    Scratch elsewhere;
    const std::filesystem::path kill_point = elsewhere.path() / "steps";
    std::optional<Server> server;
};

std::optional<SmallServer> small_server;

struct SmallTeardown {
    static void teardown() { small_server.reset(); }
};

BOOST_TEST_GLOBAL_FIXTURE(SmallTeardown);

}  // namespace

SmallHost::SmallHost() : server(*(small_server ? *small_server : small_server.emplace()).server) {}

SmallHost::~SmallHost() {
    kill_after(0);
    const auto clear = [this] {
        server.delete_all_screens();
        for (const Json& one : api.get("/templates?limit=100").ok()["data"].items()) {
            api.del("/templates/" + one["id"].as_string());
        }
    };
    BOOST_CHECK_NO_THROW(clear());
    BOOST_TEST(folders() == std::vector<std::string>(), boost::test_tools::per_element());
}

std::string SmallHost::create() {
    const Json operation = api.finish(api.post("/screens", small_shape));
    BOOST_TEST(operation["from_memory"] == true);
    return operation["screen_id"].as_string();
}

void SmallHost::write(const std::string& id, const std::string& word) {
    for (const char* path : {"/dev/shm/word", "word"}) {
        api.on(id).put(std::string("/files?path=") + path, word).ok();
    }
}

std::string SmallHost::read(const std::string& id) {
    Client screen = api.on(id);
    const Json exec =
        screen.post("/exec", R"({"argv": ["dd", "if=word", "iflag=direct", "status=none"]})").ok();
    const Response memory = screen.get("/files?path=/dev/shm/word");
    const std::string on_disk = exec["stdout"].as_string();
    const std::string in_memory = memory.status == 404 ? "" : memory.body;
    return on_disk == in_memory ? on_disk : "'" + on_disk + "' on disk, but '" + in_memory + "' in memory";
}

std::vector<std::string> SmallHost::folders() const {
    std::vector<std::string> names;
    for (const char* folders : {"disks", "saves"}) {
        for (const auto& entry : std::filesystem::directory_iterator(server.state() / folders)) {
            if (!entry.path().filename().string().starts_with("boot_")) {
                names.push_back(entry.path());
            }
        }
    }
    return names;
}

void SmallHost::kill_after(int steps) {
    replace_file(small_server->kill_point, std::to_string(steps));
}

bool SmallHost::is_armed() {
    return read_file(small_server->kill_point) != "0";
}

}  // namespace screenhost::test
