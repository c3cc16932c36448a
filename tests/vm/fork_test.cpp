#include <set>

#include "common/system/process.hpp"
#include "tests/vm/probe.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct Forking : ProbedScreen {
    Client begun_by(const Response& response) {
        const Json operation = api.finish(response);
        BOOST_TEST(operation["from_memory"] == true);
        BOOST_TEST(operation["notice"].is_null());
        return api.on(operation["screen_id"].as_string());
    }

    /// The guest reads its clock between two readings of the host's.
    static void check_clock(Client& guest) {
        const auto now = [] { return Clock().now().time_since_epoch() / 1s; };
        const auto before = now();
        const auto seen = std::stoll(shell(guest, "date +%s"));
        BOOST_TEST((before - 5 <= seen && seen <= now()), seen - before);
    }
};

Pixels editor_of(Client& guest) {
    return decode_image(
        guest.get("/screenshot/image?size=full&cursor=false&settle=true&region=0,40,600,200").body);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(forks, Forking)

BOOST_AUTO_TEST_CASE(an_editor_with_unsaved_text_is_forked_three_times_and_each_goes_its_own_way) {
    upload("draft.txt", "");
    sh("gsettings set org.gnome.desktop.interface cursor-blink false; "
       "xfconf-query -c xsettings -p /Net/CursorBlink -n -t bool -s false");
    launch("mousepad --disable-server draft.txt");
    await_window("draft.txt");
    sh("wmctrl -r draft.txt -b add,maximized_vert,maximized_horz");
    await_window("draft.txt");
    const Pixels empty = editor_of(screen);
    type("Not saved yet, ");
    act(R"([{"type": "settle", "quiet_ms": 2000, "max_ms": 5000}])");
    const Pixels typed = editor_of(screen);
    BOOST_TEST(typed.difference(empty).has_value());

    std::vector<Client> screens{screen};
    for (int i = 0; i < 3; ++i) {
        screens.push_back(begun_by(screen.post("/fork")));
        BOOST_TEST(!editor_of(screens.back()).difference(typed));
        BOOST_TEST(shell(screens.back(), "cat draft.txt") == "");
    }
    for (std::size_t i = 0; i < screens.size(); ++i) {
        screens[i].post("/type", Json::object({{"text", "number " + std::to_string(i)}})).ok();
        screens[i].post("/press", R"({"keys": "ctrl+s"})").ok();
        shell(screens[i], "until [ -s draft.txt ]; do sleep 0.2; done");
    }
    for (std::size_t i = 0; i < screens.size(); ++i) {
        // Past the guest's cache, to its disk.
        BOOST_TEST(shell(screens[i], "sync; dd if=draft.txt iflag=direct status=none") ==
                   "Not saved yet, number " + std::to_string(i));
    }
}

BOOST_AUTO_TEST_CASE(twins_from_one_template_differ_in_all_that_names_them_and_know_the_time) {
    // A clock that is an hour slow stands for a template that is an hour old.
    sh("sudo date -s '-1 hour'; mkdir -p .config/chromium; ln -s $(hostname)-1 "
       ".config/chromium/SingletonLock");
    const Json made = api.finish(
        api.post("/templates", Json::object({{"screen_id", id}, {"name", "twins"}})))["template_id"];
    std::vector<Client> screens{screen};
    for (int i = 0; i < 3; ++i) {
        // The pool prepares a VM for the latest create, so the last twin comes from there.
        if (i == 1) {
            server.restart_with({"--pool", "1"});
        } else if (i == 2) {
            server.await_pool();
        }
        screens.push_back(begun_by(api.post("/screens", Json::object({{"template_id", made}}))));
        check_clock(screens.back());
    }
    api.del("/templates/" + made.as_string());
    std::set<std::string> facts;
    for (Client& twin : screens) {
        const std::string lines =
            shell(twin,
                  "hostname; cat /etc/machine-id /sys/class/net/e*/address; hostname -I; "
                  "head -c 16 /dev/urandom | base64");
        facts.merge([all = split(lines, '\n')] { return std::set(all.begin(), all.end() - 1); }());
    }
    BOOST_TEST(facts.size() == 5 * screens.size());
    // What depends on those names still works.
    BOOST_TEST(shell(screens.back(),
                     "xdpyinfo >/dev/null && sudo journalctl -q -n 1 | wc -l && sudo true 2>&1 && "
                     "[ $(readlink .config/chromium/SingletonLock) = $(hostname)-1 ]") == "1\n");
}

BOOST_AUTO_TEST_CASE(a_reset_goes_back_any_number_of_times_with_the_right_time_and_no_key_down) {
    const std::string note = "cat /dev/shm/note note 2>/dev/null || true";
    const auto reset = [&](const Json& snapshot) {
        begun_by(screen.post("/reset", Json::object({{"snapshot_id", snapshot}})));
        check_clock(screen);
        return sh(note);
    };
    const std::string name = sh("hostname");
    sh("echo one | tee /dev/shm/note note; sudo date -s '-1 hour'");
    act(R"([{"type": "key_down", "keys": "shift"}])");
    const Json first = screen.finish(screen.post("/snapshots"))["snapshot_id"];
    sh("echo two | tee /dev/shm/note note");
    const Json second = screen.finish(screen.post("/snapshots"))["snapshot_id"];
    BOOST_TEST(reset(first) == "one\none\n");
    BOOST_TEST(held_down() == "");
    BOOST_TEST(reset(second) == "two\ntwo\n");
    BOOST_TEST(reset(nullptr) == "");
    BOOST_TEST(reset(first) == "one\none\n");
    BOOST_TEST(sh("hostname") == name);
}

BOOST_AUTO_TEST_CASE(a_paused_screen_has_no_vm_and_resumes_its_command_with_the_right_time) {
    const std::string exec = launch("echo before; until [ -e go ]; do sleep 0.2; done; echo after");
    sh("sudo date -s '-1 hour'");
    screen.finish(screen.post("/pause"));
    BOOST_TEST(run_process({"pgrep", "-f", "qemu-system.*" + id}).status == 1);
    server.restart_with({});
    begun_by(screen.post("/start"));
    check_clock(screen);
    upload("go", "");
    BOOST_TEST(screen.get("/exec/" + exec + "?wait_s=25").ok()["stdout"] == "before\nafter\n");
}

// The writer adds numbered blocks to a file, and keeps the last number in memory. In a fork, it stops.
BOOST_AUTO_TEST_CASE(memory_and_disk_of_a_busy_screen_are_from_one_instant, *slow) {
    launch(
        "python3 -c 'import itertools, os\n"
        "disk = os.open(\"blocks\", os.O_CREAT | os.O_WRONLY | os.O_DSYNC)\n"
        "memory = os.open(\"/dev/shm/last\", os.O_CREAT | os.O_WRONLY)\n"
        "name = os.uname().nodename\n"
        "for i in itertools.takewhile(lambda _: os.uname().nodename == name, itertools.count(1)):\n"
        "    os.write(disk, str(i).encode().ljust(4096))\n"
        "    os.pwrite(memory, str(i).encode(), 0)'");
    sh("until [ -s /dev/shm/last ]; do sleep 0.1; done");
    Client fork = begun_by(screen.post("/fork"));
    BOOST_TEST(shell(fork,
                     "while pgrep -f '^python3 -c' >/dev/null; do sleep 0.1; done; "
                     "dd if=blocks bs=1M iflag=direct status=none | tr -s ' ' '\\n' | "
                     "cmp - <(seq $(cat /dev/shm/last)) && echo whole") == "whole\n");
}

BOOST_AUTO_TEST_SUITE_END()
