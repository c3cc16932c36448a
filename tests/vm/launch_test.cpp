#include "tests/vm/read_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct Launching : ReadScreen {
    void add_entry(const std::string& name, const std::string& lines) {
        upload("/tmp/entry", "[Desktop Entry]\nType=Application\n" + lines);
        sh("mkdir -p .local/share/applications && mv /tmp/entry .local/share/applications/" + name +
           ".desktop");
    }

    Response try_launch(const std::string& app, bool reuse = false) {
        const Json action = Json::object({{"type", "launch"}, {"app", app}, {"reuse", reuse}});
        return screen.post("/actions", Json::object({{"actions", Json::array({action})}}));
    }

    /// Waits for as many calls as the application needs.
    Json window_of(const std::string& app) {
        Json result = try_launch(app).ok()["results"].at(0);
        eventually(
            "a window of " + app,
            [&] {
                if (result["error"]["details"]["still_starting"] == true) {
                    result = try_launch(app, true).ok()["results"].at(0);
                    return false;
                }
                return true;
            },
            400s);
        BOOST_TEST_REQUIRE(result["status"] == "ok", result.dump());
        return result["window"];
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(launching, Launching)

BOOST_AUTO_TEST_CASE(a_launch_has_what_commands_have_and_answers_with_its_own_window) {
    // It opens its window only after another program has, and from a process that it leaves behind.
    upload("/tmp/wrapper",
           "(env; id) >/tmp/launched\n"
           "xdotool search --sync --onlyvisible --name '^Other$'\n"
           "setsid -f xmessage -title Own hello\n");
    add_entry("wrapped", "Name=Wrapped\nExec=sh /tmp/wrapper\n");
    sh("sudo usermod --append --groups staff user");
    launch("until [ -e /tmp/launched ]; do sleep 0.1; done; exec xmessage -title Other hello");
    const Json own = window_of("wrapped");
    BOOST_TEST(own["title"] == "Own");
    BOOST_TEST(try_launch("wrapped", true).ok()["results"].at(0)["window"]["id"] == own["id"]);

    const Json command = screen.post("/exec", R"({"argv": ["sh", "-c", "env; id"]})").ok();
    BOOST_TEST(download("/tmp/launched") == command["stdout"].as_string());
    BOOST_TEST(has_text(command["stdout"], "ACCESSIBILITY_ENABLED=1"));

    add_entry("broken", "Name=Broken\nExec=no-such-program\n");
    BOOST_TEST(has_text(try_launch("broken").error()["message"], "exit code 127"));
}

BOOST_AUTO_TEST_CASE(a_launch_that_a_running_instance_takes_over_answers_with_the_new_window) {
    const Json first = window_of("terminal");
    const Json second = window_of("terminal");
    add_entry("pager", "Name=Pager\nExec=less /etc/passwd\nTerminal=true\n");
    const Json third = window_of("pager");
    BOOST_TEST((second["id"] != first["id"] && third["id"] != first["id"] && third["id"] != second["id"]));
    BOOST_TEST(third["app"] == first["app"]);
}

BOOST_AUTO_TEST_CASE(a_desktop_entry_in_latin_1_is_listed_and_launches) {
    sh(R"(ln -s /usr/bin/xmessage $'/tmp/caf\xe9')");
    add_entry(R"($'caf\xe9')",
              "Name=Caf\xe9 cr\xe8me\nExec=/tmp/caf\xe9 -title Opened hello\nStartupWMClass=Caf\xe9\n");
    add_entry("the", "Name=Th\xe9\nExec=/tmp/th\xe9\n");
    const Json listed = screen.get("/apps").ok()["data"];
    BOOST_TEST(has_text(listed.dump(), "Café crème"));
    BOOST_TEST(has_text(listed.dump(), "Thé"));
    BOOST_TEST(window_of("café")["title"] == "Opened");
}

// The two share a case, since the browser is slow to start.
BOOST_AUTO_TEST_CASE(a_launched_browser_has_a_tree_and_outlives_commands_that_use_up_the_memory, *slow) {
    const Json browser = window_of("browser");
    element("Address and search bar");
    // Its window makes an application of this command. It is larger than any of the commands below.
    const std::string application = launch(
        "exec python3 -c 'import gi; gi.require_version(\"Gtk\", \"3.0\"); from gi.repository import Gtk; "
        "work = b\"x\" * (150 << 20); Gtk.Window(title=\"Unsaved\").show(); Gtk.main()'");
    await_window("Unsaved");
    const std::string session = "pgrep -x 'systemd|dbus-daemon|at-spi.*|Xorg|xfwm4|xfce4-session'";
    const std::string before = sh(session);

    // Each holds its memory until the first of them has been killed.
    const std::string greedy = launch(
        "for i in $(seq 24); do dd if=/dev/zero bs=100M count=1 2>/dev/null > >(exec sleep 600) & "
        "hogs=\"$hogs $!\"; done; wait -n $hogs; trap '' TERM; kill 0");
    Json ended;
    eventually(
        "the command to end",
        [&] { return (ended = screen.get("/exec/" + greedy + "?wait_s=25").ok())["status"] != "running"; },
        600s);
    BOOST_TEST(ended["out_of_memory"] == true);
    BOOST_TEST(has_text(ended["stderr"], "ran out of memory"));

    BOOST_TEST(sh(session) == before);
    BOOST_TEST(screen.get("/exec/" + application).ok()["status"] == "running");
    BOOST_TEST(try_launch("browser", true).ok()["results"].at(0)["window"]["id"] == browser["id"]);
    element("Address and search bar");
    BOOST_TEST(screen.post("/exec", R"({"command": "kill -KILL $$"})").ok()["out_of_memory"] == false);
}

BOOST_AUTO_TEST_SUITE_END()
