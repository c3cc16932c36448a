// Tunnels and DevTools.

#include <random>

#include <fmt/format.h>
#include <sys/socket.h>

#include "screens/streams/devtools_input.hpp"
#include "tests/rules/port_rig.hpp"
#include "tests/support/websocket.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

constexpr const char* browser_version =
    R"({"webSocketDebuggerUrl": "ws://127.0.0.1:9222/devtools/browser/ab-12"})";

std::string masked_frame(const std::string& payload, std::mt19937& random) {
    std::string frame = "\x81";
    const std::size_t length_bytes = payload.size() < 126      ? 0
                                     : payload.size() < 65'536 ? 2
                                                               : 8;  // NOLINT(*-nested-*)
    frame += static_cast<char>(0x80 | (length_bytes == 0 ? payload.size() : 126 + length_bytes / 8));
    for (std::size_t i = length_bytes; i-- > 0;) {
        frame += static_cast<char>(payload.size() >> (8 * i));
    }
    const std::size_t mask = frame.size();
    for (std::size_t i = 0; i < 4 + payload.size(); ++i) {
        frame += static_cast<char>(i < 4 ? random() : payload[i - 4] ^ frame[mask + i % 4]);
    }
    return frame;
}

struct DevToolsRig : PeopleRig {
    std::string ask(Client& caller) {
        const std::string url = caller.post("/browser").ok()["cdp_url"].as_string();
        BOOST_TEST(url.starts_with(fmt::format("ws://127.0.0.1:{}/", port)));
        return url.substr(url.find("/v1"));
    }

    /// Returns the client's and the browser's end.
    std::pair<Fd, Fd> connect(const std::string& target) {
        Fd client = connect_to(port);
        write_all(
            client,
            "GET " + target +
                " HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: theirs\r\nOrigin: http://a\r\nSec-WebSocket-Extensions: "
                "permessage-deflate\r\n\r\n");
        Fd browser = vm->channels.accept();
        read_until(browser, blank_line);
        write_all(browser, fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}",
                                       std::strlen(browser_version), browser_version));
        const std::string upgrade = read_until(browser, blank_line);
        BOOST_TEST(upgrade.starts_with("GET /devtools/browser/ab-12 "), upgrade);
        BOOST_TEST((has(upgrade, "theirs") && !has(upgrade, "Origin") && !has(upgrade, "deflate")), upgrade);
        write_all(browser, "HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: proof\r\n\r\n");
        BOOST_TEST(has(read_until(client, blank_line), "proof"));
        return {std::move(client), std::move(browser)};
    }

    bool is_stale(const std::string& screenshot) {
        const Json batch =
            Json::parse(R"({"actions": [{"type": "wait", "ms": 1}]})").set("screenshot_id", screenshot);
        const Response reply = screen.post("/actions", batch);
        BOOST_TEST((reply.status == 200 || reply.outcome() == "409 STALE_OBSERVATION"), reply.body);
        return reply.status != 200;
    }

    std::mt19937 random{17};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tunnel_rules, PeopleRig)

BOOST_AUTO_TEST_CASE(a_tunnel_carries_bytes_and_each_side_can_end_its_direction) {
    WebSocket tunnel(screen, "/tunnel/5432?half_close=true");
    Fd guest = vm->channels.accept();
    write_all(guest, "greeting");
    ::shutdown(guest.get(), SHUT_WR);
    BOOST_TEST(tunnel.await_bytes("greeting") == "greeting");
    BOOST_TEST((tunnel.read() && tunnel.empty_messages == 1));
    const std::string large(3'000'000, 'x');
    auto received = std::async(std::launch::async, [&] { return read_all(guest); });
    tunnel.send(large);
    tunnel.say("text");
    tunnel.send("");
    BOOST_TEST((received.get() == large + "text"));
    BOOST_TEST(tunnel.await_close() == 1000);
    BOOST_TEST(last_history()["summary"] == "open a tunnel to port 5432");

    WebSocket plain(screen, "/tunnel/5432");
    guest = vm->channels.accept();
    write_all(guest, "bye");
    guest = Fd();
    BOOST_TEST(plain.await_close() == 1000);
    BOOST_TEST((plain.bytes == "bye" && plain.empty_messages == 0));

    WebSocket leaving(screen, "/tunnel/5432");
    leaving.send("last words");
    leaving.close();
    BOOST_TEST(read_all(vm->channels.accept()) == "last words");

    std::optional<WebSocket> lost(std::in_place, screen, "/tunnel/5432");
    guest = vm->channels.accept();
    lost.reset();
    BOOST_TEST(read_all(guest) == "");
    BOOST_TEST(vm->channels.aborted == 1);
}

BOOST_AUTO_TEST_CASE(a_transfer_goes_on_during_a_long_batch) {
    WebSocket tunnel(screen, "/tunnel/5432");
    const Fd guest = vm->channels.accept();
    auto typing = block_with("a");
    const std::string large = std::string(3'000'000, 'x') + ".";
    auto received = std::async(std::launch::async, [&] { return read_all(guest); });
    tunnel.send(large);
    tunnel.send("");
    BOOST_TEST((received.get() == large));
    vm->typing.open();
    typing.get().ok();
}

BOOST_AUTO_TEST_CASE(a_tunnel_that_cannot_open_says_why) {
    BOOST_TEST(WebSocket(screen, fmt::format("/tunnel/{}", FakeMachine::closed_port)).outcome ==
               "502 PORT_UNREACHABLE");
    BOOST_TEST(WebSocket(api.with_key(make_key({Read, Control, Exec, Power})).on(id), "/tunnel/22").outcome ==
               "403 PERMISSION_DENIED");
    BOOST_TEST(WebSocket(screen, "/tunnel/0").outcome == "400 INVALID_ARGUMENT");
    BOOST_TEST(screen.get("/tunnel/22").error()["details"]["field"] == "Upgrade");
}

BOOST_AUTO_TEST_CASE(rule_17_and_18_a_tunnel_ends_with_a_code_that_says_why) {
    WebSocket keys(screen, "/tunnel/22");
    WebSocket holders(dana, "/tunnel/22");
    WebSocket others(make_person("sam"), "/tunnel/22");
    const std::array ends{vm->channels.accept(), vm->channels.accept(), vm->channels.accept()};
    take();
    BOOST_TEST(vm->channels.count() <= 2);
    BOOST_TEST(keys.await_close() == 4005);
    BOOST_TEST(WebSocket(screen, "/tunnel/22").outcome == "409 CONTROL_HELD");
    others.send("blind");
    BOOST_TEST(others.await_close() == 4005);
    BOOST_TEST(read_all(ends[2]) == "");
    holders.send("mine");
    read_until(ends[1], "mine");
    release();

    WebSocket revoked(api.with_key(make_key({Network}, {.name = "other"})).on(id), "/tunnel/22");
    service->credentials.revoke_key("other");
    pass_time(0ms);
    BOOST_TEST(revoked.await_close() == 4002);
    screen.finish(screen.post("/stop"));
    BOOST_TEST(holders.await_close() == 4003);
}

BOOST_AUTO_TEST_CASE(rule_17_after_a_persons_input_each_key_must_look_before_it_opens_a_tunnel) {
    Client other = api.with_key(make_key({Read, Network}, {.name = "other"})).on(id);
    intervene();
    BOOST_TEST(WebSocket(screen, "/tunnel/5432").outcome == "409 STALE_OBSERVATION");
    BOOST_TEST(vm->channels.count() == 0);
    BOOST_TEST(WebSocket(dana, "/tunnel/5432").outcome == "101");
    shot();
    BOOST_TEST(WebSocket(screen, "/tunnel/5432").outcome == "101");
    BOOST_TEST(WebSocket(other, "/tunnel/5432").outcome == "409 STALE_OBSERVATION");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(devtools_rules, DevToolsRig)

BOOST_AUTO_TEST_CASE(rule_17_asking_is_input_and_so_is_input_through_devtools_but_reading_is_not) {
    std::string seen = shot();
    const auto [client, browser] = connect(ask(screen));
    BOOST_TEST(is_stale(seen));
    const auto exchange = [&, &client = client, &browser = browser](const std::string& method) {
        const std::string frame = masked_frame(R"({"id":1,"method":")" + method + R"("})", random);
        write_all(client, frame);
        read_until(browser, frame);
        // The command has yet to take effect, so this screenshot too must be stale after an input.
        seen = shot();
        write_all(browser, "\x81\x08{\"id\":1}");
        read_until(client, "}");
    };
    exchange("Runtime.callFunctionOn");
    BOOST_TEST(!is_stale(seen));
    for (const char* method : {"Input.dispatchMouseEvent", "Page.navigate"}) {
        exchange(method);
        BOOST_TEST(is_stale(seen));
    }

    seen = shot();
    WebSocket around(screen, "/tunnel/9222");
    const Fd debugging_port = vm->channels.accept();
    around.send("anything");
    read_until(debugging_port, "anything");
    write_all(debugging_port, "done");
    around.await_bytes("done");
    BOOST_TEST(is_stale(seen));
}

BOOST_AUTO_TEST_CASE(rule_17_a_take_over_cuts_devtools_off_and_the_key_must_look_before_it_connects_again) {
    const std::string target = ask(screen);
    const auto ends = connect(target);
    take();
    BOOST_TEST(vm->channels.count() == 0);
    BOOST_TEST(read_all(ends.first) == "");
    BOOST_TEST(WebSocket(port, target, {}).outcome == "409 CONTROL_HELD");
    release();
    intervene();
    BOOST_TEST(WebSocket(port, target, {}).outcome == "409 STALE_OBSERVATION");
    BOOST_TEST(screen.post("/browser").outcome() == "409 STALE_OBSERVATION");
    shot();
    connect(target);
}

BOOST_AUTO_TEST_CASE(a_devtools_url_is_for_one_screen_and_ends_with_its_time_or_its_key) {
    const std::string target = ask(screen);
    std::string elsewhere = target;
    elsewhere.replace(elsewhere.find(id), id.size(), create());
    BOOST_TEST(WebSocket(port, elsewhere, {}).outcome == "401 UNAUTHENTICATED");
    BOOST_TEST(!is_stored(target.substr(target.find("bt_"))));
    const auto open_one = connect(target);
    pass_time(10min);
    BOOST_TEST(WebSocket(port, target, {}).outcome == "401 UNAUTHENTICATED");
    BOOST_TEST(vm->channels.count() == 1);

    Client other = api.with_key(make_key({Control}, {.name = "other"})).on(id);
    const std::string others = ask(other);
    const auto ends = connect(others);
    service->credentials.revoke_key("other");
    pass_time(0ms);
    BOOST_TEST(vm->channels.count() == 1);
    BOOST_TEST(WebSocket(port, others, {}).outcome == "401 UNAUTHENTICATED");

    // Rule 4: a person drives the browser only while they have control.
    BOOST_TEST(dana.post("/browser").outcome() == "403 PERMISSION_DENIED");
    take();
    const std::string persons = ask(dana);
    release();
    BOOST_TEST(WebSocket(port, persons, {}).outcome == "403 PERMISSION_DENIED");
}

BOOST_AUTO_TEST_CASE(each_input_and_navigation_is_found_once_however_the_stream_is_cut) {
    screens::DevToolsInput input;
    const auto count_in = [&](std::string_view bytes,
                              bool (screens::DevToolsInput::*find)(std::string_view)) {
        int found = 0;
        for (std::size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
            size = std::min<std::size_t>(bytes.size(), 1 + random() % (random() % 2 == 0 ? 9 : 9000));
            found += (input.*find)(bytes.substr(0, size)) ? 1 : 0;
        }
        return found;
    };
    for (int round = 0; round < 300; ++round) {
        const bool is_input = random() % 2 == 0;
        const std::string filler(random() % (round % 50 == 0 ? 70'000 : 200), 'x');
        const std::string command = fmt::format(R"({{"params":"{}","method":"{}"}})", filler,
                                                is_input ? "Input.insertText" : "Page.getFrameTree");
        BOOST_TEST_REQUIRE(count_in(masked_frame(command, random), &screens::DevToolsInput::in_commands) ==
                           (is_input ? 1 : 0));
        BOOST_TEST_REQUIRE(count_in(R"({"id":5,"result":{}})", &screens::DevToolsInput::in_answers) ==
                           (is_input ? 1 : 0));

        const bool is_tab = random() % 2 == 0;
        const std::string event =
            fmt::format(R"({{"method":"Page.frameNavigated","params":{{"frame":{{"id":"{}","{}":"{}"}}}}}})",
                        std::string(32, 'A'), is_tab ? "loaderId" : "parentId", filler);
        BOOST_TEST_REQUIRE(count_in(event, &screens::DevToolsInput::in_answers) == (is_tab ? 1 : 0));
    }
}

BOOST_AUTO_TEST_SUITE_END()
