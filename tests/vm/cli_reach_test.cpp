#include <future>
#include <random>

#include <sys/socket.h>

#include "common/scope_guard.hpp"
#include "tests/vm/cli_terminal.hpp"
#include "tests/vm/shell.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

std::string noise(std::size_t size) {
    std::string bytes(size, ' ');
    std::ranges::generate(bytes, std::minstd_rand(1));
    return bytes;
}

boost::test_tools::predicate_result mentions(const std::string& text, const std::string& part) {
    return has_text(text, part);
}

struct ReachingShell : Shell {
    /// Runs the program on a terminal of the host.
    LocalTerminal in_terminal(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(),
                         {"-C", folder.path(), "SCREENHOST_KEY=" + api.key(),
                          "SCREENHOST_URL=http://127.0.0.1:" + std::to_string(server.port()), program});
        return LocalTerminal(std::move(arguments));
    }

    /// Starts cli_tcp_services.py, whose ports are described there.
    void start_services() {
        upload("services.py", read_file(SCREENHOST_SOURCE_DIR "/tests/vm/cli_tcp_services.py"));
        const std::string exec = launch("python3 services.py");
        eventually("the services", [&] {
            return screen.get("/exec/" + exec + "?until=output&wait_s=5").ok()["stdout"] == "ready\n";
        });
    }

    /// Reads the line that `forward` prints for its next port, and returns the local port.
    static int next_local_port(LocalTerminal& forward) {
        forward.await("127.0.0.1:");
        return std::stoi(forward.await(" -> "));
    }

    /// Sends the bytes, ends our direction, and returns all that comes back.
    static std::string exchange(int port, const std::string& bytes) {
        const Fd socket = connect_to(port);
        auto sending = std::async(std::launch::async, [&] {
            write_all(socket, bytes);
            ::shutdown(socket.get(), SHUT_WR);
        });
        std::string reply = read_all(socket);
        sending.get();
        return reply;
    }

    std::string running_terminal() {
        for (const Json& exec : screen.get("/exec").ok()["data"].items()) {
            if (exec["tty"] == true) {
                return exec["id"].as_string();
            }
        }
        return "";
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(command_line_reach, ReachingShell)

BOOST_AUTO_TEST_CASE(shell_forward_and_cp_reach_into_the_screen) {
    LocalTerminal shell = in_terminal({"shell", "fresh"});
    shell.await("$ ");
    BOOST_TEST(shell.is_raw());
    shell.type("vi note.txt\r");
    shell.await("[New");
    shell.type("iwritten in vim\033:wq\r");
    shell.await("$ ");
    BOOST_TEST(download("note.txt") == "written in vim\n");
    shell.resize(101, 31);
    shell.type(
        "until [ \"$(stty size)\" = '31 101' ]; do :; done; sh -c 'echo size $((1+1)); exec sleep 600'\r");
    shell.await("size 2");
    shell.type("\003");
    shell.await("$ ");
    shell.type("exit $(($? - 100))\r");
    BOOST_TEST(shell.await_exit() == 30);
    BOOST_TEST(!shell.is_raw());

    start_services();
    LocalTerminal forward = in_terminal({"forward", "fresh", "0:7001", "0:7009"});
    const int echo = next_local_port(forward);
    BOOST_CHECK_THROW(read_all(connect_to(next_local_port(forward))), Error);
    forward.await("PORT_UNREACHABLE");
    const std::string bytes = noise(3 << 20);
    BOOST_TEST((exchange(echo, bytes) == bytes + "bye"));
    BOOST_TEST(script("echo hi | screenhost forward --stdio $S 7001").out == "hi\nbye");

    const ProcessResult copies = script(R"(set -e
        mkdir -p tree/a/empty; echo 東京 >'tree/a/東 京'; install /dev/null tree/run; ln -s a/missing tree/link
        chmod 750 tree; screenhost cp tree $S:copy; screenhost cp $S:copy back
        diff -r --no-dereference tree back; test -x back/run; stat -c %a back | grep -x 750)");
    BOOST_TEST(copies.status == 0, copies.out << copies.err);
    LocalTerminal copy = in_terminal({"cp", "fresh:copy", "back"});
    copy.await("5 of 5 items");
    BOOST_TEST(copy.await_exit() == 0);
    BOOST_TEST(exists(folder.path() / "back/copy/a/empty"));
}

BOOST_AUTO_TEST_CASE(shell_attaches_again_and_ends_only_its_own_command_on_a_hang_up, *slow) {
    LocalTerminal first = in_terminal({"shell", "fresh"});
    first.await("$ ");
    first.type("x=kept; echo once$((1+1)); until [ -e go ]; do sleep 0.1; done; echo after$((1+1))\r");
    first.await("once2");
    server.kill();
    first.await("Attaching again");
    first.type("echo typed-$x\r");
    server.start();
    upload("go", "");
    BOOST_TEST(first.await("after2").find("once2") == std::string::npos);
    first.await("typed-kept");
    first.type("~.");
    first.await("--attach ");
    const std::string exec = first.await("'");
    BOOST_TEST((first.await_exit() == 0 && !first.is_raw()));

    LocalTerminal second = in_terminal({"shell", "fresh", "--attach", exec});
    second.await("typed-kept");
    second.signal(SIGTERM);
    BOOST_TEST((second.await_exit() == 128 + SIGTERM && !second.is_raw()));
    BOOST_TEST(cli({"shell", "--attach", exec, "fresh"}, "exit ${#x}\r").status == 4);

    LocalTerminal third = in_terminal({"shell", "fresh"});
    third.await("$ ");
    third.close_window();
    third.await_exit();
    eventually("the shell to end", [&] { return running_terminal().empty(); });

    LocalTerminal fourth = in_terminal({"shell", "fresh"});
    fourth.await("$ ");
    BOOST_TEST(cli({"stop", "--force", "fresh"}).status == 0);
    BOOST_TEST((fourth.await_exit() == 125 && !fourth.is_raw()));
}

BOOST_AUTO_TEST_CASE(a_take_over_drops_keys_and_cuts_tunnels_and_both_go_on_afterwards, *slow) {
    start_services();
    LocalTerminal shell = in_terminal({"shell", "fresh"});
    LocalTerminal forward = in_terminal({"forward", "fresh", "0:7001"});
    LocalTerminal piped = in_terminal({"exec", "--stdin", "fresh", "echo reading; cat >part && touch whole"});
    const int echo = next_local_port(forward);
    const Fd open = connect_to(echo);
    write_all(open, "x");
    BOOST_TEST(::recv(open.get(), std::array<char, 1>().data(), 1, 0) == 1);
    shell.await("$ ");
    piped.await("reading");
    {
        Client dana = server.person().on(id);
        const ScopeGuard hand_back([&] { dana.del("/control").ok(); });
        dana.post("/control").ok();
        BOOST_CHECK_THROW(read_all(open), Error);
        BOOST_CHECK_THROW(read_all(connect_to(echo)), Error);
        forward.await("CONTROL_HELD");
        shell.type("x");
        shell.await("input was dropped");
        piped.type("a line\n");
        piped.await("did not get all of its input");
        BOOST_TEST(piped.await_exit() == 125);
    }
    eventually("the hand-back", [&] { return screen.post("/exec", R"({"argv": ["true"]})").status == 200; });
    BOOST_TEST(exchange(echo, "again ") == "again bye");
    shell.type("test -e whole; exit $((6 + $?))\r");
    BOOST_TEST(shell.await_exit() == 7);
}

BOOST_AUTO_TEST_CASE(piped_input_of_any_size_passes_unchanged, *slow) {
    const std::string bytes = noise(9 << 20);
    BOOST_TEST((script("screenhost exec $S cat", bytes).out == bytes));
    BOOST_TEST((script("cat | screenhost shell $S cat", bytes).out == bytes));
    const ProcessResult lines = cli({"shell", "fresh"}, "tty; echo err >&2; exit 3\n");
    BOOST_TEST((lines.out == "not a tty\n" && lines.err == "err\n" && lines.status == 3),
               lines.out << lines.err);
    BOOST_TEST(mentions(cli({"shell", "-t", "fresh", "tty; cat"}, "typed\n").out, "/dev/pts/"));
    const ProcessResult closed =
        script("yes | screenhost exec $S 'head -1; exec <&-; sleep 1; echo went on'");
    BOOST_TEST((closed.out == "y\nwent on\n" && closed.status == 0), closed.out << closed.err);
    BOOST_TEST(script("yes | screenhost exec $S cat | head -1").out == "y\n");
    eventually("cat to be killed", [&] { return screen.get("/exec").ok()["data"].size() == 0; });

    LocalTerminal slow_writer = in_terminal({"exec", "--stdin", "fresh", "tr a-z A-Z | cat; sleep 600"});
    slow_writer.type("first\n\004");
    slow_writer.await("FIRST");
    slow_writer.type("\003");
    BOOST_TEST(slow_writer.await_exit() == 128 + SIGINT);

    LocalTerminal cut = in_terminal({"exec", "--stdin", "fresh", "head -1 | tr a-z A-Z; cat && touch whole"});
    cut.type("second\n");
    cut.await("SECOND");
    server.kill();
    cut.await("did not get all of its input");
    server.start();
    BOOST_TEST(cut.await_exit() == 125);
}

BOOST_AUTO_TEST_CASE(forward_passes_half_closes_and_fails_at_once_on_what_cannot_work, *slow) {
    start_services();
    LocalTerminal forward = in_terminal({"forward", "fresh", "0:7002", "0:7001"});
    const Fd socket = connect_to(next_local_port(forward));
    BOOST_TEST(read_all(socket) == "that is all");
    write_all(socket, "still heard");
    ::shutdown(socket.get(), SHUT_WR);
    eventually("the guest to hear it", [&] { return sh("cat heard || true") == "still heard"; });

    const int echo = next_local_port(forward);
    std::vector<std::future<std::string>> replies;
    replies.reserve(20);
    for (int n = 0; n < 20; ++n) {
        replies.push_back(std::async(std::launch::async, exchange, echo, std::to_string(n)));
    }
    for (int n = 0; n < 20; ++n) {
        BOOST_TEST(replies[n].get() == std::to_string(n) + "bye");
    }

    BOOST_TEST(mentions(cli({"forward", "fresh", std::to_string(echo)}).err, "already in use"));
    BOOST_TEST(mentions(cli({"forward", "fresh", "80:http"}).err, "not PORT or LOCAL:PORT"));
    BOOST_TEST(mentions(cli({"forward", "nobody", "0:80"}).err, "no screen"));
    BOOST_TEST(mentions(cli({"forward", "--stdio", "fresh", "7009"}).err, "PORT_UNREACHABLE"));
    const std::string narrow = "SCREENHOST_KEY=" + server.make_key("read,exec");
    BOOST_TEST(mentions(run({narrow, program, "forward", "fresh", "0:80"}, "").err, "PERMISSION_DENIED"));
    BOOST_TEST(cli({"rm", "fresh"}).status == 0);
    const Fd too_late = connect_to(echo);
    forward.await("SCREEN_NOT_FOUND");
    BOOST_TEST(forward.await_exit() == 1);
}

BOOST_AUTO_TEST_CASE(cp_names_its_target_as_scp_does_and_follows_no_link_of_a_guest, *slow) {
    const ProcessResult up = script(R"(set -e; mkdir d; echo 1 >d/f; mkfifo d/pipe
        screenhost cp d $S:t/new; screenhost cp -r d/ $S:t/new; screenhost cp d $S:t/slash/
        screenhost cp d/. $S:t/slash; screenhost cp d/f $S:t)");
    BOOST_TEST(up.status == 0, up.err);
    BOOST_TEST(mentions(up.err, "'d/pipe' is left out"));
    BOOST_TEST(sh("find t -type f | sort | xargs") == "t/f t/new/d/f t/new/f t/slash/d/f t/slash/f\n");
    const ProcessResult down = script(R"(set -e; mkdir o; cd o
        screenhost cp $S:t/new/d new; screenhost cp $S:t/new/d/ new; screenhost cp $S:t/new/d slash/
        screenhost cp $S:t/new/d/. slash; find . -type f | sort | xargs; screenhost cp $S:t/new/d - | tar t)");
    BOOST_TEST(down.out == "./new/d/f ./new/f ./slash/d/f ./slash/f\nf\n", down.out << down.err);
    BOOST_TEST(script("screenhost cp $S:t/f made/ && cat made/f").out == "1\n");
    BOOST_TEST(cli({"cp", "fresh:t", "d/f"}).status == 1);
    BOOST_TEST(cli({"cp", "d", "fresh:t/f"}).status == 1);
    BOOST_TEST(mentions(cli({"cp", "fresh:missing/", "none"}).err, "FILE_NOT_FOUND"));
    BOOST_TEST(!exists(folder.path() / "none"));

    sh("mkdir links; ln -s ../d links/t; ln -s ../d/f links/f; echo 2 >t/f");
    BOOST_TEST(cli({"cp", "fresh:links", "links"}).status == 0);
    BOOST_TEST(mentions(cli({"cp", "fresh:t", "links"}).err, "is a link"));
    BOOST_TEST(mentions(cli({"cp", "fresh:t/f", "links"}).err, "is a link"));
    BOOST_TEST(read_file(folder.path() / "d/f") == "1\n");

    sh("mkdir big; truncate -s 8G big/file");
    LocalTerminal cut = in_terminal({"cp", "fresh:big", "big"});
    cut.await("MiB of");
    server.kill();
    server.start();
    BOOST_TEST(cut.await_exit() == 1);
    BOOST_TEST(is_empty(folder.path() / "big"));
}

BOOST_AUTO_TEST_CASE(port_and_browser_print_addresses_that_work, *slow) {
    sh("echo served >page");
    launch("python3 -m http.server 8000");
    eventually("the page through a token", [&] {
        return script(R"({ read -r url; read -r token; } < <(screenhost port open $S 8000)
                         curl -s -H "Kubi-Port-Token: $token" "$url/page")")
                   .out == "served\n";
    });
    BOOST_TEST(mentions(cli({"port", "list", "fresh"}).out, "8000  token"));
    BOOST_TEST(cli({"port", "open", "fresh", "8000", "--link"}).status == 1);
    BOOST_TEST(cli({"port", "close", "fresh", "8000"}).status == 0);
    BOOST_TEST(script("curl -s $(screenhost port open $S 8000 --link)/page").out == "served\n");
    const ProcessResult browser = cli({"browser", "fresh"});
    BOOST_TEST(browser.out.starts_with("ws://127.0.0.1:"), browser.out << browser.err);
}

BOOST_AUTO_TEST_SUITE_END()
