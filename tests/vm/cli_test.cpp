#include <random>

#include "common/scope_guard.hpp"
#include "common/system/process.hpp"
#include "tests/support/viewer.hpp"
#include "tests/vm/shell.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(command_line, Shell)

BOOST_AUTO_TEST_CASE(exec_passes_arguments_output_and_the_exit_code) {
    const ProcessResult line = cli({"exec", "fresh", "echo out; sleep 1; echo err >&2; exit 7"});
    BOOST_TEST(line.out == "out\n");
    BOOST_TEST(line.err == "err\n");
    BOOST_TEST(line.status == 7);
    BOOST_TEST(cli({"exec", id, "printf", "%s|", "-n", "--help", "[a,b]", "", "ls", "$HOME"}).out ==
               "-n|--help|[a,b]||ls|$HOME|");
    BOOST_TEST(cli({"exec", "--cwd", "/etc", id, "--", "ls", "-d", "passwd"}).out == "passwd\n");
    BOOST_TEST(cli({"exec", "--timeout-s", "1", id, "sleep", "60"}).status == 124);
}

BOOST_AUTO_TEST_CASE(exec_passes_stdin_of_any_size_and_an_idle_one_holds_nothing_up) {
    BOOST_TEST(script("echo hi | screenhost exec $S cat").out == "hi\n");
    BOOST_TEST(script("echo hi | screenhost exec -n $S cat").out.empty());

    // The producer is slower than the wait for an idle stdin.
    BOOST_TEST(script("(sleep 1.5; echo late) | timeout 600 screenhost exec $S cat").out == "late\n");

    std::string bytes(600'000, ' ');
    std::ranges::generate(bytes, std::minstd_rand(1));
    BOOST_TEST((script("screenhost exec $S cat", bytes).out == bytes));
    const ProcessResult endless = script("yes | screenhost exec $S head -n 2");
    BOOST_TEST((endless.out == "y\ny\n" && endless.status == 0), endless.err);

    // The script has both ends of this pipe, so it never ends.
    const ProcessResult idle = script("mkfifo idle; exec 0<>idle; screenhost exec $S cat; echo $?");
    BOOST_TEST(idle.err.find("stdin is idle") != std::string::npos);
    BOOST_TEST(idle.out == "0\n");
    BOOST_TEST(script("seq 2 >list; while read -r n; do screenhost exec $S echo $n; done <list").out ==
               "1\n2\n");
}

BOOST_AUTO_TEST_CASE(cp_copies_both_ways_and_a_failed_copy_changes_nothing) {
    const std::string bytes("a\0b\xFF", 4);
    replace_file(folder.path() / "東京 1.bin", bytes, 0755);
    BOOST_TEST(cli({"cp", "東京 1.bin", "fresh:/tmp/cli/"}).status == 0);
    BOOST_TEST(sh("stat -c %a /tmp/cli/*") == "755\n");
    BOOST_TEST(cli({"cp", "fresh:/tmp/cli/東京 1.bin", "back"}).status == 0);
    const ProcessResult missing = cli({"cp", "fresh:nope", "back"});
    BOOST_TEST(missing.status == 1);
    BOOST_TEST(missing.err.find("FILE_NOT_FOUND") != std::string::npos);
    BOOST_TEST(read_file(folder.path() / "back") == bytes);
}

BOOST_AUTO_TEST_CASE(view_prints_a_link_that_opens) {
    const Viewer viewer(split(cli({"view", "fresh"}).out, '\n').front());
    BOOST_TEST(viewer.title == "fresh");
}

BOOST_AUTO_TEST_CASE(click_type_and_shot_reach_the_desktop) {
    launch("xfce4-terminal --disable-server --maximize -T cli-test -x sh -c 'cat > /tmp/cli-typed'");
    await_window("cli-test");
    BOOST_TEST(cli({"click", "fresh", "640", "360"}).status == 0);
    BOOST_TEST(sh("xdotool getmouselocation").starts_with("x:960 y:540"));
    BOOST_TEST(cli({"type", "--enter", "fresh", "--", "--help"}).status == 0);
    BOOST_TEST(cli({"type", "fresh"}, "Žena\n").status == 0);
    eventually("the text", [&] { return download("/tmp/cli-typed") == "--help\nŽena\n"; });
    BOOST_TEST(cli({"shot", "fresh", "a.JPG", "--size", "320x180"}).status == 0);
    BOOST_TEST(decode_image(read_file(folder.path() / "a.JPG")).size.width == 320);
    BOOST_TEST(decode_image(cli({"shot", "fresh", "-"}).out).size.width == 1280);
    BOOST_TEST(cli({"click", "fresh", "5000", "1"}).err.find("outside the 1280x720 space") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(create_ls_and_rm_manage_screens) {
    const std::string created = cli({"create", "--label", "a:b", "brief"}).out;
    BOOST_TEST(api.get("/screens?label=a:b").ok()["data"].at(0)["id"].as_string() + "\n" == created);
    BOOST_TEST(cli({"ls"}).out.find("a:b") != std::string::npos);
    BOOST_TEST(cli({"create", "--memory-mb", "1"}).err.find("resources.memory_mb") != std::string::npos);
    BOOST_TEST(cli({"rm", "brief"}).status == 0);
    BOOST_TEST(cli({"ls"}).out.find("brief") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_paused_screen_comes_back_from_a_delete_with_its_memory_until_it_is_purged) {
    const ScopeGuard usual_settings([&] { server.restart_with({}); });
    server.restart_with({"--keep-deleted-days", "1"});
    Client person = server.person().on(id);
    screen.finish(screen.post("/convert", R"({"kind": "persistent"})"));
    sh("echo unsaved >/dev/shm/note");
    // The delete does not wait for the pause.
    screen.post("/pause").ok();
    BOOST_TEST(cli({"rm", "fresh"}).status == 0);
    person.finish(person.post("/restore"));
    BOOST_TEST(cli({"start", "fresh"}).status == 0);
    BOOST_TEST(cli({"exec", "--stdin", "fresh", "cat /dev/shm/note -"}, "and input").out ==
               "unsaved\nand input");

    BOOST_TEST(cli({"stop", "--force", "fresh"}).status == 0);
    BOOST_TEST(cli({"rm", "fresh"}).status == 0);
    BOOST_TEST(cli({"ls", "--deleted"}).out.find("fresh") != std::string::npos);
    BOOST_TEST(cli({"purge", "fresh"}).status == 0);
    BOOST_TEST(!exists(server.state() / "disks" / id));
    BOOST_TEST(cli({"purge", "fresh"}).err.find("no deleted screen") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(snapshots_templates_forks_and_pauses_go_by_name) {
    const auto note_of = [&](const std::string& name) {
        return cli({"exec", name, "cat /dev/shm/note"}).out;
    };
    sh("echo first >/dev/shm/note");
    BOOST_TEST(cli({"snapshot", "create", "fresh", "Before it"}).out.starts_with("snap_"));
    sh("echo second >/dev/shm/note");
    BOOST_TEST(cli({"pause", "fresh"}).status == 0);
    BOOST_TEST(cli({"template", "create", "fresh", "base"}).out.starts_with("tpl_"));
    BOOST_TEST(cli({"start", "fresh"}).status == 0);
    BOOST_TEST(cli({"create", "child", "--template", "base"}).status == 0);
    BOOST_TEST(cli({"fork", "fresh", "copy", "--snapshot", "before it"}).status == 0);
    BOOST_TEST(note_of("fresh") + note_of("child") + note_of("copy") == "second\nsecond\nfirst\n");
    BOOST_TEST(cli({"reset", "fresh"}).err.find("--to-start") != std::string::npos);
    BOOST_TEST(cli({"reset", "fresh", "Before it"}).status == 0);
    BOOST_TEST(note_of("fresh") == "first\n");

    BOOST_TEST(cli({"snapshot", "list", "fresh"}).out.find("Before it") != std::string::npos);
    BOOST_TEST(cli({"template", "list"}).out.find("base") != std::string::npos);
    BOOST_TEST(cli({"snapshot", "delete", "fresh", "Before it"}).status == 0);
    BOOST_TEST(cli({"template", "delete", "base"}).status == 0);
    BOOST_TEST(cli({"template", "delete", "base"}).err.find("'screenhost template list'") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(keys_and_people_change_under_a_running_server) {
    const std::string state = server.state();
    Client caller = api.with_key(server.make_key("read"));
    const std::string key_id = caller.get("/me").ok()["credential"]["id"].as_string();
    BOOST_TEST(cli({"key", "list", "--state", state}).out.find(key_id) != std::string::npos);
    BOOST_TEST(cli({"key", "revoke", "--state", state, key_id}).status == 0);
    BOOST_TEST(caller.get("/me").outcome() == "401 UNAUTHENTICATED");
    BOOST_TEST(cli({"key", "create", "--state", state, "--name", "x", "--permissions", "admin"})
                   .err.find("'admin' is not a permission") != std::string::npos);

    BOOST_TEST(cli({"user", "create", "--state", state, "operator"}, "short\n").status == 1);
    BOOST_TEST(cli({"user", "create", "--state", state, "operator"}, "long enough\r\n").status == 0);
    BOOST_TEST(cli({"user", "passwd", "--state", state, "Operator"}, "another one\n").status == 0);
    BOOST_TEST(cli({"user", "list", "--state", state}).out.find("operator") != std::string::npos);
    BOOST_TEST(cli({"user", "delete", "--state", state, "operator"}).status == 0);
    BOOST_TEST(cli({"user", "list", "--state", state}).out.find("operator") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(serve_takes_flags_then_variables_then_its_file_and_names_what_is_wrong) {
    const std::filesystem::path config = folder.path() / "screenhost.conf";
    replace_file(config,
                 "\xEF\xBB\xBF# mine\r\nMax_Screens = 3\rrequests-per-minute = 600\r\nmax-file-bytes = "
                 "1MiB\r\negress = internet\r\n");
    ::setenv("SCREENHOST_MAX_SCREENS", "4", 1);
    Server second(folder.path() / "state", {"--config", config, "--pool", "0"});
    ::unsetenv("SCREENHOST_MAX_SCREENS");
    const Json me = second.client().get("/me").ok();
    BOOST_TEST(me["screens"]["cap"] == 4);
    BOOST_TEST(me["limits"]["requests_per_minute"] == 600);
    BOOST_TEST(me["limits"]["file_max_bytes"] == 1 << 20);
    BOOST_TEST(second.client().post("/screens", R"({"egress": "internet"})").status == 400);

    const auto complaint = [&](const std::string& line, const std::string& state) {
        replace_file(config, line);
        return cli({"serve", "--egress", "none", "--state", state, "--config", config}).err;
    };
    BOOST_TEST(complaint("colour = red", "unused").find("'colour' is not a setting") != std::string::npos);
    BOOST_TEST(complaint("max-screens = many", "unused").find("--max-screens") != std::string::npos);
    BOOST_TEST(
        complaint("listen = 127.0.0.1:" + std::to_string(second.port()), "unused").find("already in use") !=
        std::string::npos);
    BOOST_TEST(complaint("listen = 127.0.0.1:0", "state").find("Another server") != std::string::npos);
    for (const std::string& wrong : split("allow-private = 169.254.0.0/16,public-url = example.com/x,listen "
                                          "= 7070,public-url = https://a.example:99999,"
                                          "log-format = xml,screen-cpu-percent = 101,control-idle-s = 0",
                                          ',')) {
        replace_file(config, wrong);
        const std::string said = cli({"serve", "--check", "--config", config}).err;
        BOOST_TEST(said.find("--" + wrong.substr(0, wrong.find(' '))) != std::string::npos, said);
    }
    BOOST_TEST(
        cli({"serve", "--check", "--state", "unused", "--allow-private", "10.1.0.0/16, 10.2.0.1"}).status ==
        0);
    BOOST_TEST(!std::filesystem::exists(folder.path() / "unused"));
    second.stop();
}

BOOST_AUTO_TEST_SUITE_END()
