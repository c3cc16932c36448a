// Ports, tunnels, terminals and folders. tests/clients has DevTools, and tests/browser has links.

#include <future>
#include <random>

#include <fmt/format.h>

#include "common/system/duplex.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/websocket.hpp"
#include "tests/vm/peak_memory.hpp"
#include "tests/vm/watched_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

std::string start_terminal(Client& screen,
                           const std::string& body = R"({"tty": {"cols": 100, "rows": 30}})") {
    return "/exec/" + screen.post("/exec", body).ok()["id"].as_string();
}

cli::HttpReply visit(const Json& port, const std::string& path) {
    return cli::HttpClient().send(
        {"GET", port["url"].as_string() + path, {{"Kubi-Port-Token", port["token"].as_string()}}});
}

struct WithSink : WatchedScreen {
    void start_sink(int port, const std::string& role) {
        const std::string exec =
            launch(fmt::format("echo open >/tmp/shown; python3 {} {} {}", install("sink.py"), port, role));
        eventually("the sink", [&] {
            return screen.get("/exec/" + exec + "?wait_s=5&until=output").ok()["stdout"] != "";
        });
    }
};

/// Agents that never rest, on a tunnel, a port and a terminal. Each connects again whenever it is cut off.
struct Senders {
    Senders(const Client& screen, const Json& port, const std::string& terminal) {
        const auto keep = [&](const auto& connect_and_send) {
            threads.push_back(std::async(std::launch::async, [this, connect_and_send] {
                for (; !done; Budget(20ms).pause(20ms)) {
                    connect_and_send();
                }
            }));
        };
        keep([this, screen] {
            WebSocket tunnel(screen, "/tunnel/7000");
            while (tunnel.outcome == "101" && !done && tunnel.send("tunnel\n") && tunnel.read()) {
                note(std::exchange(tunnel.bytes, {}));
            }
        });
        keep([this, server = screen.port(), token = port["token"].as_string()] {
            const Fd socket = connect_to(server);
            SocketDuplex visitor(socket);
            try {
                visitor.send_all(
                    "POST / HTTP/1.1\r\nKubi-Port-Token: " + token + "\r\nContent-Length: 999999999\r\n\r\n",
                    Budget(60s));
                for (std::string_view piece = " "; !piece.empty() && !done;
                     note(piece = visitor.await_bytes(Budget(60s)))) {
                    visitor.send_all("port\n", Budget(60s));
                }
            } catch (const Error&) {
                return;
            }
        });
        keep([this, screen, terminal] {
            WebSocket stream(screen, terminal + "/stream?stdout_from=999999999999");
            while (!done && stream.send("terminal\n")) {
                Budget(5ms).pause(5ms);
            }
        });
    }
    ~Senders() { done = true; }

    void note(std::string_view received) {
        saw_secret = saw_secret || received.find('!') != std::string::npos;
    }

    std::atomic<bool> done = false;
    std::atomic<bool> saw_secret = false;
    std::vector<std::future<void>> threads;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(reaching_in)

BOOST_FIXTURE_TEST_CASE(a_folder_goes_in_is_served_on_a_port_is_edited_in_a_terminal_and_comes_out,
                        FreshScreen) {
    const Scratch here;
    const auto on_host = [&](const std::string& script, const std::string& input = "") {
        return run_checked({"env", "-C", here.path(), "sh", "-ec", script}, input);
    };
    const std::string archive = on_host(
        "mkdir -p site/locked; cd site; echo hello >index.html; seq 300000 >locked/large; chmod 755 "
        "index.html; "
        "ln -s /etc/hostname name; ln index.html twin; chmod 555 locked; tar -cz .");
    for (int time = 0; time < 2; ++time) {
        BOOST_TEST(screen.put("/archive?path=work/site", archive).ok()["path"] == "/home/user/work/site");
        BOOST_TEST(
            sh("cd work/site; stat -c '%U %a %h' index.html locked; chmod 755 locked; ls -A") ==
            fmt::format("user 755 2\nuser {} 2\nindex.html\nlocked\nname\ntwin\n", time == 0 ? 555 : 755));
    }
    BOOST_TEST(screen.get("/stat?path=work/site/name").ok()["link_target"] == "/etc/hostname");
    BOOST_TEST(screen.put("/archive?path=/etc/new", archive).outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(screen.get("/archive?path=/etc").outcome() == "403 PERMISSION_DENIED");

    const Json port = screen.put("/ports/8000", "").ok();
    BOOST_TEST(visit(port, "/").status == 502);
    WebSocket terminal(screen, start_terminal(screen) + "/stream");
    terminal.say(R"({"type": "resize", "cols": 91, "rows": 31})");
    terminal.send("cd work/site; stty size; python3 -m http.server -b ::1 8000\r");
    BOOST_TEST(terminal.await_bytes("Serving").find("31 91") != std::string::npos);
    BOOST_TEST(visit(port, "").body == "hello\n");
    BOOST_TEST((visit(port, "/locked/large").body == on_host("seq 300000")));
    WebSocket tunnel(screen, "/tunnel/8000");
    tunnel.send("GET /twin HTTP/1.0\r\n\r\n");
    BOOST_TEST(tunnel.await_close() == 1000);
    BOOST_TEST(tunnel.bytes.ends_with("hello\n"));
    terminal.send("\x03");
    terminal.await_bytes("Keyboard interrupt");
    terminal.send("echo edited >note; exit 3\r");
    BOOST_TEST(terminal.await_text("exit")["exit_code"] == 3);

    screen.post("/files/move", R"({"from": "work/site/note", "to": "work/site/notes/first"})").ok();
    screen.post("/dir", R"({"path": "work/site/empty"})").ok();
    BOOST_TEST(screen.del("/files?path=work/site/name").status == 204);
    BOOST_TEST(
        on_host("mkdir back; tar -x -C back; diff -rq site back | cut -d' ' -f3- ; cat back/notes/first",
                screen.get("/archive?path=work/site").body) ==
        "back: empty\nsite: name\nback: notes\nedited\n");
    BOOST_TEST(screen.del("/files?path=work&recursive=true").status == 204);

    const std::string sort =
        start_terminal(screen, R"({"command": "sort", "stdin": "b\n", "stdin_open": true, "wait_s": 0})");
    screen.post(sort + "/stdin", R"({"data": "a\n", "close": true})").ok();
    BOOST_TEST(screen.get(sort + "?wait_s=25").ok()["stdout"] == "a\nb\n");
}

BOOST_FIXTURE_TEST_CASE(rule_17_no_stream_passes_a_byte_either_way_once_a_take_over_has_answered, WithSink) {
    start_sink(7000, "record");
    const std::string terminal =
        start_terminal(screen, R"({"command": "stty -echo; cat >>/tmp/landed", "tty": {}, "wait_s": 0})");
    Senders senders(screen, screen.put("/ports/7000", "").ok(), terminal);
    std::mt19937 random(17);
    for (int round = 0; round < 6; ++round) {
        eventually("all three to land", [&] {
            return sh("touch /tmp/landed; grep -aoE 'tunnel|port|terminal' /tmp/landed | sort -u | wc -l") ==
                   "3\n";
        });
        const Millis delay(random() % 30);
        Budget(delay).pause(delay);
        take();
        // The first command lets the guest's programs read what the guest already had.
        shell(dana, "true");
        shell(dana, ": >/tmp/landed; echo '!' >/tmp/shown");
        BOOST_TEST(WebSocket(screen, "/tunnel/7000").outcome == "409 CONTROL_HELD");
        BOOST_TEST(
            shell(dana,
                  "echo open >/tmp/shown; ss -Htn state established '( dport = 7000 )'; cat /tmp/landed") ==
            "");
        hand_back();
    }
    BOOST_TEST(!senders.saw_secret);
}

BOOST_FIXTURE_TEST_CASE(a_guest_that_floods_and_stalls_channels_delays_no_input_command_or_take_over,
                        WithSink, *slow) {
    start_sink(7000, "stall");
    const Json port = screen.put("/ports/7000", "").ok();
    const PeakMemory memory(server.pid());
    std::vector<Fd> visitors;
    for (int i = 0; i < 30; ++i) {
        visitors.push_back(connect_to(server.port()));
        SocketDuplex visitor(visitors.back());
        visitor.send_all("POST / HTTP/1.1\r\nKubi-Port-Token: " + port["token"].as_string() +
                             "\r\nContent-Length: 999999999\r\n\r\n",
                         Budget(60s));
        while (await_any({{&visitor, {.send = true}}}, Budget(100ms))) {
            visitor.send(std::string(1 << 20, 'x'));
        }
    }
    WebSocket flood(screen, "/tunnel/7000");
    auto reader = std::async(std::launch::async, [&] {
        while (flood.read()) {
            flood.bytes.clear();
        }
        return flood.await_close();
    });
    const std::string deaf =
        start_terminal(screen, R"({"command": "sleep 600", "stdin_open": true, "wait_s": 0})");
    auto stuck = std::async(std::launch::async, [&, own = screen]() mutable {
        return own.post(deaf + "/stdin", Json::object({{"data", to_base64(std::string(1 << 20, 'x'))},
                                                       {"encoding", "base64"}}));
    });
    screen.post("/click", R"({"x": 500, "y": 500})").ok();
    BOOST_TEST(sh("echo alive") == "alive\n");
    BOOST_TEST(memory.growth_mib() < 120);

    take();
    BOOST_TEST(reader.get() == 4005);
    BOOST_TEST(stuck.get().error()["details"]["written_bytes"] == 65'536);
    BOOST_TEST(shell(dana, "ss -Htn state established '( dport = 7000 )'") == "");
}

BOOST_FIXTURE_TEST_CASE(a_terminal_outlasts_the_server_the_helper_and_a_pause_and_loses_no_output,
                        FreshScreen, *slow) {
    const std::string exec = start_terminal(screen);
    const auto ask = [&](const std::string& line, const std::string& answer) {
        WebSocket terminal(screen,
                           exec + "/stream?stdout_from=" + screen.get(exec).ok()["stdout_bytes"].dump());
        eventually("the input", [&] {
            return screen.post(exec + "/stdin", Json::object({{"data", line + "\r"}})).status == 200;
        });
        return terminal.await_bytes(answer);
    };
    ask("kept=41; echo $((kept + 0))!", "41!");
    server.kill();
    server.start();
    eventually("the screen", [&] { return screen.get("").ok()["health"]["exec"] == "ok"; });
    ask("echo $((kept + 1))!", "42!");
    sh("sudo systemctl restart screenhost-helper");
    ask("echo $((kept + 2))!", "43!");
    screen.finish(screen.post("/pause"));
    screen.finish(screen.post("/start"));
    BOOST_TEST(std::ranges::count(ask("seq 600000; echo $((kept + 3))!", "44!"), '\n') >= 600'000);
    BOOST_TEST(screen.post(exec + "/kill").status == 200);
    BOOST_TEST(screen.get(exec + "?wait_s=25").ok()["signal"] == "HUP");
}

BOOST_FIXTURE_TEST_CASE(a_batch_names_the_windows_that_its_input_has_gone_to_and_opened, FreshScreen, *slow) {
    const Json opened = act(R"([{"type": "launch", "app": "editor"}])");
    BOOST_TEST(opened["windows_opened"] == Json::array({opened["active_window"]}));
    const Json typed = act(R"([{"type": "type", "text": "a"}])");
    BOOST_TEST(typed["results"].at(0)["window"]["id"] == opened["active_window"]["id"]);
    BOOST_TEST(typed["windows_opened"].size() == 0U);
    eventually("the new title", [&] {
        return act(R"([{"type": "cursor_position"}])")["active_window"]["title"].as_string().starts_with('*');
    });
    sh("xdotool getactivewindow windowminimize --sync");
    eventually("no active window",
               [&] { return act(R"([{"type": "cursor_position"}])")["active_window"].is_null(); });
}

BOOST_AUTO_TEST_SUITE_END()
