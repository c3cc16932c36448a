#include "tests/vm/guest_folder.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_FIXTURE_TEST_SUITE(commands, GuestFolder)

BOOST_AUTO_TEST_CASE(a_command_reports_how_it_really_ended) {
    const Json failed = run({{"command", "echo out; echo err > /dev/stderr; printf 'a\\377'; exit 7"}});
    BOOST_TEST(failed["status"] == "exited");
    BOOST_TEST(failed["exit_code"] == 7);
    BOOST_TEST(failed["stdout"] == "out\na\uFFFD");
    BOOST_TEST(failed["stderr"] == "err\n");

    const Json crashed = run({{"command", "kill -SEGV $$"}});
    BOOST_TEST(crashed["status"] == "killed");
    BOOST_TEST(crashed["signal"] == "SEGV");
    BOOST_TEST(crashed["exit_code"].is_null());
}

BOOST_AUTO_TEST_CASE(what_cannot_start_ends_as_in_a_shell) {
    const Json missing = run({{"argv", Json::array({"no-such-program"})}});
    BOOST_TEST(missing["exit_code"] == 127);
    BOOST_TEST(missing["stderr"] == "Cannot run 'no-such-program': No such file or directory\n");
    BOOST_TEST(run({{"argv", Json::array({"/etc/passwd"})}})["exit_code"] == 126);
    const Json barred = run({{"command", "pwd"}, {"cwd", "/root"}});
    BOOST_TEST(barred["exit_code"] == 126);
    BOOST_TEST(barred["stderr"] == "Cannot enter the folder '/root': Permission denied\n");
}

BOOST_AUTO_TEST_CASE(commands_run_as_the_desktop_user_on_the_desktop) {
    BOOST_TEST(sh("echo $(id -un) $USER $HOME $PWD $(umask)") == "user user /home/user /home/user 0022\n");
    BOOST_TEST(sh("id -G | xargs -n1 | sort") == sh("id -G user | xargs -n1 | sort"));
    BOOST_TEST(sh("busctl --user --no-pager list").find("org.xfce.Panel") != std::string::npos);
    BOOST_TEST(run({{"argv", Json::array({"ls", "/proc/self/fd"})}})["stdout"] == "0\n1\n2\n3\n");

    const Pixels before = look();
    upload(folder + "/from-a-command.txt", "");
    launch("mousepad --disable-server " + folder + "/from-a-command.txt");
    await_window("from-a-command.txt");
    BOOST_TEST(look().difference(before).has_value());
}

BOOST_AUTO_TEST_CASE(arguments_folder_environment_and_input_arrive_exactly) {
    BOOST_TEST(run({{"argv", Json::array({"printf", "[%s]", "$HOME *", "", "-n", "東京"})}})["stdout"] ==
               "[$HOME *][][-n][東京]");
    BOOST_TEST(run({{"argv", Json::array({"pwd"})},
                    {"cwd", folder.substr(std::size("/home/user"))}})["stdout"] == folder + "\n");
    BOOST_TEST(run({{"argv", Json::array({"printenv", "ODD", "LANG", "USER"})},
                    {"env", Json::object({{"ODD", "a=b\n'c'"}, {"LANG", "C"}})}})["stdout"] ==
               "a=b\n'c'\nC\nuser\n");

    // As long as it may be, and several times what a pipe holds.
    const std::string input = random_text(536) + to_utf8(std::u32string(65'000, U'🙂'));
    BOOST_TEST(run({{"argv", Json::array({"sha256sum"})}, {"stdin", input}})["stdout"] ==
               sha256_hex(input) + "  -\n");
    BOOST_TEST(run({{"argv", Json::array({"true"})}, {"stdin", input}})["exit_code"] == 0);
    BOOST_TEST(run({{"argv", Json::array({"cat"})}})["exit_code"] == 0);
}

BOOST_AUTO_TEST_CASE(environment_and_input_reach_no_log_or_file_in_the_guest) {
    const std::string secret = random_text(24);
    const std::string exec = run({{"command", "[ \"$(cat)\" = \"$TOKEN\" ]"},
                                  {"env", Json::object({{"TOKEN", secret}})},
                                  {"stdin", secret}})["id"]
                                 .as_string();
    BOOST_TEST(screen.get("/exec/" + exec).ok()["exit_code"] == 0);
    std::string log;
    eventually("qemu-ga's line in the log", [&] {
        log = sh("sudo journalctl --no-pager -n 200 -o cat");
        return log.find(exec) != std::string::npos;
    });
    BOOST_TEST(log.find(secret) == std::string::npos);
    const Json search =
        run({{"command", "sudo grep -rlsF -D skip -f - /var/log /run/log /run/screenhost /tmp"},
             {"stdin", secret}});
    BOOST_TEST(search["stdout"] == "");
    BOOST_TEST(search["stderr"] == "");
}

BOOST_AUTO_TEST_CASE(a_background_child_holds_nothing_up_and_lives_on) {
    const Json ended =
        await_end(begin("(" + gate() + "seq 100000 && touch wrote && exec sleep 600.5) & echo ok"));
    BOOST_TEST(ended["stdout"] == "ok\n");
    BOOST_TEST(ended["exit_code"] == 0);
    open_gate();
    eventually("the child to write and go on", [&] { return runs("sleep 600.5"); });
    sh("kill $(pgrep -fx 'sleep 600.5')");
}

BOOST_AUTO_TEST_CASE(output_can_be_read_while_the_command_runs) {
    const std::string exec = begin("echo one; " + gate() + "echo two");
    await_output(exec, "one\n");
    BOOST_TEST(screen.get(exec).ok()["status"] == "running");
    open_gate();
    BOOST_TEST(screen.get(exec + "?until=output&stdout_from=4&wait_s=25").ok()["stdout"] == "two\n");
    BOOST_TEST(await_end(exec)["exit_code"] == 0);
}

BOOST_AUTO_TEST_CASE(large_output_is_counted_and_its_end_is_kept) {
    const Json ended = run({{"command", "head -c 20000000 /dev/zero | tee /dev/stderr; seq 200000"}},
                           "&max_bytes=1048576&tail=true");
    std::string numbers;
    for (int i = 1; i <= 200'000; ++i) {
        numbers += std::to_string(i) + "\n";
    }
    BOOST_TEST(ended["stdout_bytes"] == 20'000'000 + numbers.size());
    BOOST_TEST(ended["stderr_bytes"] == 20'000'000);
    BOOST_TEST(ended["output_dropped"] == true);
    BOOST_TEST((ended["stdout"] == numbers.substr(numbers.size() - (1 << 20))));
    BOOST_TEST(sh("echo ok") == "ok\n");
}

BOOST_AUTO_TEST_CASE(a_signal_reaches_the_whole_process_group) {
    for (const std::string signal : {"TERM", "INT", "KILL"}) {
        const std::string exec = begin("sleep 601.5 | sleep 601.5");
        eventually("the pipeline to start", [&] {
            return run({{"argv", Json::array({"pgrep", "-cfx", "sleep 601.5"})}})["stdout"] == "2\n";
        });
        screen.post(exec + "/kill", Json::object({{"signal", signal}})).ok();
        const Json ended = await_end(exec);
        BOOST_TEST(ended["status"] == "killed");
        BOOST_TEST(ended["signal"] == signal);
        eventually("the pipeline to go", [&] { return !runs("sleep 601.5"); });
    }
}

BOOST_AUTO_TEST_CASE(a_timeout_ends_a_command_and_what_ignores_term_is_killed) {
    const std::string stubborn = begin("trap '' TERM; echo ready; sleep 600");
    const std::string parent = begin("(trap '' TERM; echo ready; exec sleep 602.5) & wait");
    for (const std::string& exec : {stubborn, parent}) {
        await_output(exec, "ready\n");
        screen.post(exec + "/kill", R"({"signal": "TERM"})").ok();
    }
    const Json late = run({{"argv", Json::array({"sleep", "600"})}, {"timeout_s", 1}});
    BOOST_TEST(late["status"] == "timed_out");
    BOOST_TEST(late["signal"] == "TERM");
    BOOST_TEST(await_end(stubborn)["signal"] == "KILL");
    BOOST_TEST(await_end(parent)["signal"] == "TERM");
    eventually("the child to be killed", [&] { return !runs("sleep 602.5"); });
}

BOOST_AUTO_TEST_SUITE_END()
