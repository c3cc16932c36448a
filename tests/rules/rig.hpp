#pragma once

#include <future>

#include <boost/test/unit_test.hpp>

#include "api/http/listener.hpp"
#include "fleet/member.hpp"
#include "tests/rules/fake_host.hpp"
#include "tests/support/client.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/viewer.hpp"

namespace screenhost::test {

using Log = std::vector<std::string>;

class TestClock : public Clock {
public:
    Time now() const override { return now_; }
    void advance(Millis time) { now_ = now() + time; }

private:
    std::atomic<Time> now_ = Clock::now();
};

/// The whole server in this process, on fake VMs and a clock that only the test moves, with one
/// running screen.
struct Rig {
    Rig();

    /// As a new server process would, with the settings as they are now.
    void restart();
    void stop();
    /// Moves the clock, and runs the timers.
    void pass_time(Millis time);
    std::string make_key(std::set<store::Permission> permissions, store::Key key = {});
    std::string create(const Body& body = "{}");
    void await_state(const std::string& state);
    std::string shot();
    Json last_history();

    /// Sends a call from another thread, and returns once it holds its place in the screen's line.
    std::future<Response> queue(const std::string& path, const Body& body, const Headers& headers = {});
    /// Starts typing that holds the screen's turn until `vm->typing.open()`.
    std::future<Response> block_with(const std::string& text, const Headers& headers = {});

    Scratch folder;
    TestClock clock;
    FakeHost host;
    screens::Settings settings{.scratch_folder = folder.path(),
                               .secrets_key = folder.path() / store::secrets_key_name,
                               .default_image = "fake",
                               .port_domain = "localhost"};
    store::Store store{folder.path()};
    std::optional<screens::Service> service;
    /// They count once the settings have a `host_name`.
    fleet::Options fleet_options;
    std::optional<fleet::Member> member;
    std::optional<api::Listener> listener;
    const int port = start(0);
    Client api{port, make_key({store::Permission::Read, store::Permission::Control, store::Permission::Exec,
                               store::Permission::Power, store::Permission::Network})};
    const std::string id = create();
    Client screen = api.on(id);
    std::shared_ptr<FakeMachine> vm = host.vm(id);

private:
    int start(int wanted_port);
};

/// With a person who is signed in.
struct PeopleRig : Rig {
    static constexpr const char* password = "correct horse";

    /// Makes a person and signs them in. The client's paths are relative to the screen.
    Client make_person(const std::string& name);
    void take() { dana.post("/control").ok(); }
    void release() { dana.del("/control").ok(); }
    Json control() { return screen.get("/control").ok(); }
    /// Waits until the server has done with all that the viewer has sent.
    void deliver(Viewer& viewer);
    /// Takes control, presses a key in the live view, and hands back.
    void intervene();
    /// Whether any file in the state folder has this text.
    bool is_stored(const std::string& text) const;

    Client dana = make_person("dana");
};

/// Reads from a raw connection until the server closes it.
std::string read_to_end(const Fd& socket);

}  // namespace screenhost::test
