#pragma once

#include <boost/test/unit_test.hpp>

#include "common/text.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/server.hpp"

namespace screenhost::test {

/// The server that the VM tests share. It starts at its first use.
///
/// With SCREENHOST_TEST_STATE=DIR, its state is kept there and its screens are left running, so
/// that the next run needs no boot.
Server& shared_server();

/// Runs a shell command on a screen until it ends, and returns its output. Throws unless it exits with 0.
std::string shell(Client& screen, const std::string& command);

/// A fixture with one running 1920x1080 screen, which all tests share and leave as they found it.
/// Its paths are relative to the screen: `screen.post("/click", R"({"x": 1, "y": 2})").ok()`.
struct SharedScreen {
    SharedScreen();
    /// Kills what launch() started.
    ~SharedScreen();

    std::string sh(const std::string& command) { return shell(screen, command); }
    /// Starts a shell command that runs until the test ends, and returns its exec id.
    std::string launch(const std::string& command);
    /// Waits until a window with this in its title has the keyboard, and the desktop is still.
    void await_window(const std::string& title);

    void upload(const std::string& path, const std::string& bytes);
    std::string download(const std::string& path);
    /// Copies tests/guest/NAME into the guest, and returns its path there.
    std::string install(const std::string& name);

    /// Runs a JSON array of actions with points in desktop pixels. Throws unless all succeed.
    Json act(const Body& actions);
    /// The desktop at full size, without the pointer.
    Pixels look();

    Server& server = shared_server();
    Client api = server.client();
    const std::string id;
    Client screen = api.on(id);

private:
    std::vector<std::string> launched_;
};

}  // namespace screenhost::test
