#pragma once

#include <boost/test/unit_test.hpp>

#include "common/text.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/server.hpp"

namespace screenhost::test {

/// Leaves a case or a suite to `scripts/test --all`. It is for those that starve, hang, kill or flood
/// something or boot a guest, and for the costly corners of a feature whose main case stays.
inline const boost::unit_test::label slow("slow");

// Each program of VM tests defines these two, for its kind of guest.
/// Starts the server on an empty state folder, and sees to it that screens start from memory.
void start_shared_server(std::optional<Server>& server, const std::filesystem::path& state);
/// What a fresh screen is made from, as fields of `POST /v1/screens`.
Json fresh_screen_source();

/// The server that the cases of one process share. It starts at its first use.
Server& shared_server();

/// Runs a shell command on a screen until it ends, and returns its output. Throws unless it exits with 0.
std::string shell(Client& screen, const std::string& command);

/// A fixture with a 1920x1080 screen of the test's own, named "fresh". Whatever screens the test leaves are
/// deleted. Its paths are relative to the screen: `screen.post("/click", R"({"x": 1, "y": 2})").ok()`.
struct FreshScreen {
    FreshScreen() : FreshScreen(fresh_screen_source) {}
    /// `source` is called once the server runs.
    explicit FreshScreen(Json (*source)());
    ~FreshScreen();

    std::string sh(const std::string& command) { return shell(screen, command); }
    /// Starts a shell command, and returns its exec id.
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
};

}  // namespace screenhost::test
