#include <random>

#include <fmt/format.h>

#include "cli/this_process.hpp"
#include "tests/rules/port_rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

constexpr const char* as_link = R"({"access": "link"})";
constexpr const char* empty_answer = "HTTP/1.1 204 No Content\r\n\r\n";

struct PortRig : PeopleRig {
    /// Returns the head that the guest gets for a request, which it then answers.
    std::string seen_by_guest(const Fd& visitor) {
        const Fd guest = vm->channels.accept();
        std::string head = read_until(guest, blank_line);
        write_all(guest, empty_answer);
        BOOST_TEST(read_until(visitor, blank_line).starts_with("HTTP/1.1 204"));
        return head;
    }

    /// Returns a visitor's and the guest's end of a response that has begun, and has no end.
    std::pair<Fd, Fd> begin_events(const OpenPort& through) {
        std::pair<Fd, Fd> ends{through.get(port), Fd()};
        ends.second = vm->channels.accept();
        read_until(ends.second, blank_line);
        write_all(ends.second, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: 1\n\n");
        read_until(ends.first, "data: 1\n\n");
        return ends;
    }

    OpenPort web{screen.put("/ports/8000", "").ok()};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(port_rules, PortRig)

BOOST_AUTO_TEST_CASE(a_port_keeps_its_url_until_it_is_closed_or_its_screen_is_deleted) {
    const Json first = screen.get("/ports/8000").ok();
    BOOST_TEST(screen.put("/ports/8000", R"({"access": "TOKEN"})").status == 200);
    BOOST_TEST(screen.put("/ports/8000", as_link).outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(screen.put("/ports/80", as_link).status == 201);
    for (const char* bad : {"0", "65536", "http", "-1", "1.5"}) {
        BOOST_TEST(screen.put(std::string("/ports/") + bad, "").outcome() == "400 INVALID_ARGUMENT", bad);
    }
    BOOST_TEST(screen.with_key(make_key({Read, Control, Exec, Power})).on(id).get("/ports").status == 403);

    const std::string fork = screen.finish(screen.post("/fork"))["screen_id"].as_string();
    BOOST_TEST(api.on(fork).get("/ports").ok()["data"].size() == 0U);
    screen.finish(screen.post("/stop"));
    BOOST_TEST(web.refusal(port) == "409 SCREEN_NOT_RUNNING");
    restart();
    screen.finish(screen.post("/start"));
    vm = host.vm(id);
    BOOST_TEST(screen.get("/ports").ok()["data"].at(1) == first);

    auto [visitor, guest] = begin_events(web);
    BOOST_TEST(screen.del("/ports/8000").status == 204);
    BOOST_TEST(ends_in_reset(visitor));
    BOOST_TEST(screen.del("/ports/8000").outcome() == "404 NOT_FOUND");
    const OpenPort again(screen.put("/ports/8000", "").ok());
    BOOST_TEST((again.url != web.url && again.headers != web.headers));
    BOOST_TEST(web.refusal(port) == "404 NOT_FOUND");

    screen.finish(screen.del(""));
    dana.finish(dana.post("/restore"));
    BOOST_TEST(screen.get("/ports").ok()["data"].size() == 0U);
}

BOOST_AUTO_TEST_CASE(only_the_ports_own_secrets_get_in) {
    const OpenPort other(screen.put("/ports/8001", "").ok());
    const OpenPort link(screen.put("/ports/8002", as_link).ok());
    BOOST_TEST(link.url.ends_with(fmt::format(".localhost:{}", port)));
    const auto with = [&](OpenPort changed, const std::string& header, const std::string& value) {
        changed.headers[header] = value;
        return changed.refusal(port);
    };
    const std::string name = web.path.substr(7);
    BOOST_TEST(with(web, "Kubi-Port-Token", "") == "401 UNAUTHENTICATED");
    BOOST_TEST(with(web, "Kubi-Port-Token", other.headers.at("Kubi-Port-Token")) == "401 UNAUTHENTICATED");
    BOOST_TEST(with(web, "Kubi-Port-Token", "pt_" + name) == "401 UNAUTHENTICATED");
    // A token port's name is no link, and a link is never served in the dashboard's origin.
    BOOST_TEST(with(link, "Host", name + ".localhost") == "404 NOT_FOUND");
    OpenPort in_origin = web;
    in_origin.path = "/ports/" + link.url.substr(7, link.url.find('.') - 7);
    BOOST_TEST(in_origin.refusal(port) == "404 NOT_FOUND");
    BOOST_TEST(
        OpenPort(screen.put(fmt::format("/ports/{}", FakeMachine::closed_port), "").ok()).refusal(port) ==
        "502 PORT_UNREACHABLE");
    BOOST_TEST(vm->channels.count() == 0);

    settings.port_domain = "";
    restart();
    BOOST_TEST(has(screen.put("/ports/1", as_link).error()["message"].as_string(), "--port-domain"));
}

BOOST_AUTO_TEST_CASE(the_guest_gets_the_request_but_neither_the_token_nor_the_dashboards_cookie) {
    const std::string cookie = dana.usual_headers().at("Cookie");
    const std::string head = seen_by_guest(web.get(
        port, "/a%2Fb//c/../%FF?x=1&x=2&[y]",
        "Authorization: Bearer theirs\r\nX-Twice: 1\r\nX-Twice: 2\r\nCookie: a=1; " + cookie + "; b=2\r\n"));
    BOOST_TEST(head.starts_with("GET /a%2Fb//c/../%FF?x=1&x=2&[y] HTTP/1.1\r\n"), head);
    for (const char* line : {"Host: localhost:8000\r\n", "Authorization: Bearer theirs\r\n",
                             "X-Twice: 1\r\nX-Twice: 2\r\n", "Cookie: a=1; b=2\r\n"}) {
        BOOST_TEST(has(head, line), head);
    }
    BOOST_TEST(!has(head, "pt_"), head);
    BOOST_TEST(seen_by_guest(web.get(port, "?q")).starts_with("GET /?q "));

    // The token alone finds the port, except on the API's own paths.
    OpenPort bare = web;
    bare.path = "";
    BOOST_TEST(seen_by_guest(bare.get(port, "/login")).starts_with("GET /login "));
    BOOST_TEST(screen.get("", {{"Kubi-Port-Token", web.headers.at("Kubi-Port-Token")}}).ok()["id"] == id);
}

BOOST_AUTO_TEST_CASE(a_links_host_is_all_the_guests_and_its_page_cannot_use_a_persons_cookie) {
    const OpenPort link(screen.put("/ports/3000", as_link).ok());
    const Fd visitor =
        link.get(port, "/v1/me", "Origin: " + link.url + "\r\nReferer: " + link.url + "/page\r\n");
    const Fd guest = vm->channels.accept();
    const std::string head = read_until(guest, blank_line);
    BOOST_TEST(has(head, "Origin: http://localhost:3000\r\n"), head);
    BOOST_TEST(has(head, "Referer: http://localhost:3000/page\r\n"), head);
    write_all(guest,
              "HTTP/1.0 302 Found\r\nLocation: http://localhost:3000/next\r\nSet-Cookie: a=1\r\n"
              "Set-Cookie: screenhost_session=theirs\r\nSet-Cookie: b=2\r\nContent-Length: 0\r\n\r\n");
    const std::string reply = read_until(visitor, blank_line);
    BOOST_TEST(has(reply, "Location: " + link.url + "/next\r\n"), reply);
    BOOST_TEST(has(reply, "Set-Cookie: a=1\r\nSet-Cookie: b=2\r\n"), reply);
    BOOST_TEST(has(reply, "Referrer-Policy: same-origin"), reply);

    BOOST_TEST(dana.get("/screenshot", {{"Origin", link.url}}).outcome() == "403 CSRF_REJECTED");
    BOOST_TEST(dana.get("/screenshot", {{"Origin", ""}, {"Sec-Fetch-Site", "same-site"}}).outcome() ==
               "403 CSRF_REJECTED");
    BOOST_TEST(dana.get("/screenshot", {{"Sec-Fetch-Site", "same-origin"}}).status == 200);
}

BOOST_AUTO_TEST_CASE(both_bodies_stream_at_once_and_both_connections_are_used_again) {
    const Fd visitor = connect_to(port);
    write_all(visitor, web.head("PROPFIND", "/", "Transfer-Encoding: chunked\r\nExpect: 100-continue\r\n"));
    BOOST_TEST(read_until(visitor, blank_line).starts_with("HTTP/1.1 100"));
    const Fd guest = vm->channels.accept();
    BOOST_TEST(read_until(guest, blank_line).starts_with("PROPFIND / "));
    write_all(guest,
              "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 207 Mine\r\nTransfer-Encoding: chunked\r\n\r\n");
    BOOST_TEST(read_until(visitor, blank_line).starts_with("HTTP/1.1 103"));
    BOOST_TEST(read_until(visitor, blank_line).starts_with("HTTP/1.1 207 Mine"));
    for (const std::string chunk : {"3\r\none\r\n", "3;x=y\r\ntwo\r\n"}) {
        write_all(visitor, chunk);
        write_all(guest, read_until(guest, chunk));
        BOOST_TEST(read_until(visitor, chunk) == chunk);
    }
    // The next request comes right behind the end of this one.
    write_all(visitor, "0\r\nSum: 1\r\n\r\n" + web.head("HEAD", "/second"));
    BOOST_TEST(read_until(guest, blank_line) == "0\r\nSum: 1\r\n\r\n");
    write_all(guest, "0\r\n\r\n");
    BOOST_TEST(read_until(guest, blank_line).starts_with("HEAD /second "));
    write_all(guest, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n");
    BOOST_TEST(read_until(visitor, blank_line) == "0\r\n\r\n");
    BOOST_TEST(has(read_until(visitor, blank_line), "Content-Length: 9"));
    write_all(visitor, "GET /v1/health HTTP/1.1\r\nConnection: close\r\n\r\n");
    BOOST_TEST(read_all(visitor).starts_with("HTTP/1.1 200"));
}

BOOST_AUTO_TEST_CASE(messages_pass_unchanged_however_they_are_cut) {
    std::mt19937 random(18);
    const auto send_in_pieces = [&](const Fd& socket, std::string_view bytes) {
        for (std::size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
            size = std::min<std::size_t>(bytes.size(), 1 + random() % 40);
            write_all(socket, bytes.substr(0, size));
        }
    };
    const auto framed_body = [&]() -> std::pair<std::string, std::string> {
        const std::string text = std::string(random() % 300, '\n') + "HTTP/1.1 200\r\n\r\nend";
        if (random() % 2 == 0) {
            return {fmt::format("Content-Length: {}\r\n", text.size()), text};
        }
        return {"Transfer-Encoding: chunked\r\n",
                fmt::format("{0:x}\r\n{1}\r\n{0:X}\r\n{1}\r\n0\r\n\r\n", text.size(), text)};
    };
    const Fd visitor = connect_to(port);
    for (int round = 0; round < 100; ++round) {
        const auto [request_framing, request] = framed_body();
        const auto [response_framing, response] = framed_body();
        send_in_pieces(visitor, web.head("POST", "/", request_framing) + request);
        const Fd guest = vm->channels.accept();
        read_until(guest, blank_line);
        BOOST_TEST_REQUIRE(read_until(guest, request) == request);
        send_in_pieces(guest, std::string("HTTP/1.1 200 OK\r\nConnection: close\r\n")
                                  .append(response_framing)
                                  .append("\r\n")
                                  .append(response));
        BOOST_TEST_REQUIRE(read_until(visitor, blank_line).starts_with("HTTP/1.1 200 OK"));
        BOOST_TEST_REQUIRE(read_until(visitor, response) == response);
    }
}

BOOST_AUTO_TEST_CASE(a_service_that_fails_is_a_502_or_a_reset_and_never_a_whole_answer) {
    for (const std::string& answer :
         {std::string(), std::string("SSH-2.0-OpenSSH\r\n\r\n"), std::string(empty_answer, 20),
          std::string("HTTP/1.1 099 Final for a proxy\r\n\r\n") + empty_answer,
          std::string("HTTP/1.1 101 Unasked\r\n\r\n"), "HTTP/1.1 200 OK\r\nX: " + std::string(40'000, 'x')}) {
        const Fd visitor = web.get(port);
        {
            const Fd guest = vm->channels.accept();
            read_until(guest, blank_line);
            write_all(guest, answer);
        }
        BOOST_TEST(read_all(visitor).starts_with("HTTP/1.1 502"), answer.substr(0, 30));
    }
    const Fd visitor = web.get(port);
    Fd guest = vm->channels.accept();
    read_until(guest, blank_line);
    write_all(guest, "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nshort");
    read_until(visitor, "short");
    guest = Fd();
    BOOST_TEST(ends_in_reset(visitor));

    const Fd misled = web.get(port);
    guest = vm->channels.accept();
    read_until(guest, blank_line);
    write_all(guest, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
    read_until(misled, blank_line);
    write_all(guest, "1;a=\"\n\"\r\nx\r\n0\r\n\r\n");
    BOOST_TEST(ends_in_reset(misled));

    // A body with no length is whole when the guest closes.
    auto [reader, writer] = begin_events(web);
    writer = Fd();
    BOOST_TEST(!ends_in_reset(reader));
}

BOOST_AUTO_TEST_CASE(an_upgrade_passes_all_bytes_and_a_visitor_who_leaves_frees_the_guests_connection) {
    Fd visitor = connect_to(port);
    write_all(visitor,
              web.head("GET", "/", "Connection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n") + "early");
    Fd guest = vm->channels.accept();
    BOOST_TEST(has(read_until(guest, blank_line), "Connection: Upgrade\r\n"));
    write_all(guest,
              "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nhello");
    BOOST_TEST(read_until(visitor, "hello").starts_with("HTTP/1.1 101"));
    write_all(visitor, " late");
    visitor = Fd();
    BOOST_TEST(read_all(guest) == "early late");
    guest = Fd();
    eventually("the channel to close", [&] { return vm->channels.count() == 0; });
}

BOOST_AUTO_TEST_CASE(rule_17_a_take_over_ends_every_ports_connections_before_it_answers) {
    const OpenPort persons(dana.put("/ports/3000", as_link).ok());
    const auto events = begin_events(web);
    const auto persons_events = begin_events(persons);
    // This visitor reads nothing, so the server is stuck with what it has for them.
    const auto stalled = begin_events(web);
    for (SocketDuplex flood(stalled.second); await_any({{&flood, {.send = true}}}, Budget(200ms));) {
        flood.send(std::string(100'000, 'x'));
    }
    take();
    BOOST_TEST(vm->channels.count() == 0);
    BOOST_TEST(ends_in_reset(events.first));
    BOOST_TEST(ends_in_reset(persons_events.first));
    BOOST_TEST(web.refusal(port) == "409 CONTROL_HELD");
    BOOST_TEST(persons.refusal(port) == "409 CONTROL_HELD");
    release();
    seen_by_guest(web.get(port));
}

BOOST_AUTO_TEST_CASE(rule_17_after_a_persons_input_a_key_must_look_before_it_opens_a_port) {
    const OpenPort debugging(screen.put("/ports/9222", "").ok());
    intervene();
    BOOST_TEST(screen.put("/ports/3000", "").outcome() == "409 STALE_OBSERVATION");
    BOOST_TEST(dana.put("/ports/3001", "").status == 201);
    seen_by_guest(web.get(port));
    BOOST_TEST(debugging.refusal(port) == "409 STALE_OBSERVATION");
    shot();
    BOOST_TEST(screen.put("/ports/3000", "").status == 201);
}

BOOST_AUTO_TEST_CASE(rule_18_a_port_ends_with_the_key_or_account_that_opened_it) {
    const OpenPort persons(dana.put("/ports/3000", as_link).ok());
    Client other = api.with_key(make_key({Network}, {.name = "other"})).on(id);
    const OpenPort keys(other.put("/ports/3001", "").ok());
    const auto events = begin_events(keys);
    service->credentials.revoke_key("other");
    pass_time(0ms);
    BOOST_TEST(vm->channels.count() == 0);
    BOOST_TEST(keys.refusal(port) == "404 NOT_FOUND");
    BOOST_TEST(screen.put("/ports/3001", as_link).status == 201);

    service->credentials.set_password("dana", "a new password");
    const auto persons_events = begin_events(persons);
    service->credentials.delete_user("dana");
    pass_time(0ms);
    BOOST_TEST(ends_in_reset(persons_events.first));
    BOOST_TEST(screen.get("/ports/3000").status == 404);
}

BOOST_AUTO_TEST_CASE(a_screen_has_a_limit_of_ports_and_of_connections) {
    for (int number = 1; number < 64; ++number) {
        screen.put(fmt::format("/ports/{}", number), "").ok();
    }
    BOOST_TEST(screen.put("/ports/64", "").outcome() == "402 QUOTA_EXCEEDED");
    std::vector<std::pair<Fd, Fd>> open;
    while (open.size() < screens::Connections::max_open) {
        open.push_back(begin_events(web));
    }
    BOOST_TEST(web.refusal(port) == "429 RATE_LIMITED");
    screen.post("/click", R"({"x": 1, "y": 1})").ok();
    open.clear();
    eventually("the connections to close", [&] { return vm->channels.count() == 0; });
    seen_by_guest(web.get(port));
}

BOOST_AUTO_TEST_CASE(visitors_of_many_screens_leave_room_for_keys) {
    cli::allow_all_descriptors();
    std::vector<std::pair<Fd, Fd>> open;
    std::optional<OpenPort> link;
    for (int count = 0; count < screens::Connections::max_visitors; ++count) {
        if (count % 150 == 0) {
            const std::string other = create();
            vm = host.vm(other);
            link.emplace(api.on(other).put("/ports/80", as_link).ok());
        }
        open.push_back(begin_events(link.value()));
    }
    BOOST_TEST(web.refusal(port) == "429 RATE_LIMITED");
    screen.post("/click", R"({"x": 1, "y": 1})").ok();
}

BOOST_AUTO_TEST_SUITE_END()
