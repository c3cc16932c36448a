#include <random>

#include <arpa/inet.h>
#include <boost/test/unit_test.hpp>
#include <fcntl.h>

#include "common/system/process.hpp"
#include "tests/rules/port_rig.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/websocket.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// Three hosts that have each stood alone with a screen, and a real etcd and HAProxy on loopback addresses.
struct SmallFleet {
    SmallFleet() {
        std::vector<std::string> described;
        described.reserve(hosts.size());
        for (const auto& [name, rig] : hosts) {
            described.push_back(fmt::format("{0},{1},{1}:8443,{2}", name, address_of(name), rig->port));
        }
        write_site(site.path(), 1, described);
        // These settings shorten the wait until the lone etcd member elects itself.
        write_all(open_file(site.path() / "a/etcd.yml", O_WRONLY | O_APPEND),
                  "heartbeat-interval: 10\nelection-timeout: 100\n");
        start_etcd();
        for (const auto& [name, rig] : hosts) {
            proxies.emplace_back(std::vector<std::string>{"/usr/sbin/haproxy", "-db", "-f",
                                                          site.path() / name / "haproxy.cfg"},
                                 site.path() / name / "haproxy.log");
        }
    }

    std::string address_of(const std::string& name) const {
        return network + std::to_string(name[0] - 'a' + 1);
    }

    void start_etcd() {
        etcd.emplace(std::vector<std::string>{"etcd", "--config-file", site.path() / "a/etcd.yml"},
                     site.path() / "etcd.log");
    }

    void join(const std::string& name) {
        Rig& rig = *hosts.at(name);
        rig.settings.host_name = name;
        rig.fleet_options = {{"https://" + address_of("a") + ":2379"},
                             address_of(name) + ":7443",
                             site.path() / name,
                             cut_off_limit};
        rig.restart();
    }

    /// Moves all hosts' clocks, so that their chores come due.
    void advance(Millis time) {
        for (const auto& [name, rig] : hosts) {
            rig->clock.advance(time);
            if (rig->member) {
                rig->member->tick();
            }
        }
    }

    /// Keeps moving the hosts' clocks, so that their chores run without rests, until `ready` is true.
    void in_time(const std::string& what, const std::function<bool()>& ready) {
        for (const Budget limit(120s); !ready(); limit.pause(20ms)) {
            BOOST_TEST_REQUIRE(!limit.spent(), "Timed out waiting for " + what);
            advance(2s);
        }
    }

    void await_quorum(bool wanted = true) {
        for (const auto& [name, rig] : hosts) {
            in_time("the quorum on " + name,
                    [&, &rig = rig] { return rig->api.get("/hosts").ok()["fleet"]["quorum"] == wanted; });
            rig->member->share();
        }
    }

    static std::set<std::string> listed(Client& api, const std::string& path = "/screens?limit=2") {
        std::set<std::string> ids;
        for (Json page = api.get(path).ok();;
             page = api.get(path + "&after=" + page["next"].as_string()).ok()) {
            for (const Json& item : page["data"].items()) {
                BOOST_TEST(ids.insert(item["id"].as_string()).second);
            }
            if (page["next"].is_null()) {
                return ids;
            }
        }
    }

    static std::string host_of(Client& api, const std::string& id) {
        return api.get("/screens/" + id).ok()["host"].as_string();
    }
    void drain(Rig& rig) {
        replace_file(rig.folder.path() / "draining", "");
        in_time("the drain",
                [&] { return rig.member->roster.host_named(rig.member->name)->load["state"] == "draining"; });
    }

    /// The limit is longer than in_time() ever moves the clocks.
    static constexpr Seconds cut_off_limit = 24h;
    /// Tests that run side by side need different loopback networks, or one etcd cannot bind its port.
    const std::string network = fmt::format("127.{}.{}.", 1 + ::getpid() / 256 % 250, ::getpid() % 256);
    Scratch site;
    std::optional<Daemon> etcd;
    std::list<Daemon> proxies;
    PeopleRig a;
    Rig b;
    Rig c;
    const std::map<std::string, Rig*> hosts{{"a", &a}, {"b", &b}, {"c", &c}};
};

struct JoinedFleet : SmallFleet {
    JoinedFleet() {
        for (const auto& [name, rig] : hosts) {
            join(name);
        }
        await_quorum();
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(fleet_rules, JoinedFleet)

BOOST_AUTO_TEST_CASE(ports_tunnels_terminals_and_folders_work_through_any_host) {
    Client far = b.api.on(a.id);
    // The guest echoes, and so stops reading when it cannot write. Both directions must keep moving.
    const std::string large(20'000'000, 'x');
    for (const char* access : {R"({"access": "token"})", R"({"access": "link"})"}) {
        const OpenPort web(far.put("/ports/8000", access).ok());
        const Fd visitor = connect_to(c.port);
        [[maybe_unused]] const auto sender = std::async(std::launch::async, [&] {
            write_all(visitor,
                      web.head("POST", "/echo", "Connection: close\r\nContent-Length: 20000000\r\n") + large);
        });
        auto reader = std::async(std::launch::async, [&] { return read_all(visitor); });
        const Fd guest = a.vm->channels.accept();
        const std::string head = read_until(guest, blank_line);
        BOOST_TEST((head.starts_with("POST /echo ") && !has(head, "screenhost")), head);
        write_all(guest, "HTTP/1.1 200 OK\r\nContent-Length: 20000000\r\n\r\n");
        SocketDuplex echo(guest);
        for (std::size_t left = large.size(); left > 0;) {
            const std::string_view piece = echo.await_bytes(Budget(60s));
            write_all(guest, piece);
            left -= piece.size();
        }
        BOOST_TEST(reader.get().ends_with(large));
        far.del("/ports/8000");
        BOOST_TEST(web.refusal(c.port) == "404 NOT_FOUND");
    }

    auto folder = std::async(std::launch::async, [far]() mutable { return far.get("/archive?path=a"); });
    write_all(a.vm->channels.accept(),
              wire::item_head({"name", wire::EntryType::File, 0, large.size()}) + large);
    BOOST_TEST(folder.get().body.size() == 512 + large.size() + 256 + 1024);

    const std::string exec = far.post("/exec", R"({"tty": {}})").ok()["id"].as_string();
    WebSocket terminal(far, "/exec/" + exec + "/stream");
    terminal.send("keys");
    read_until(a.vm->channels.accept(), "keys");
    WebSocket tunnel(far, "/tunnel/22");
    const Fd guest = a.vm->channels.accept();
    write_all(guest, "hello");
    tunnel.await_bytes("hello");
    a.take();
    BOOST_TEST(a.vm->channels.count() == 0);
    BOOST_TEST(tunnel.await_close() == 4005);
    BOOST_TEST(WebSocket(far, "/tunnel/22").outcome == "409 CONTROL_HELD");
}

BOOST_AUTO_TEST_CASE(hosts_join_with_their_data_and_any_of_them_takes_any_call) {
    Client far = a.api.with_key(c.api.key());
    BOOST_TEST((listed(far) == std::set{a.id, b.id, c.id}));
    BOOST_TEST(far.get("/me").ok()["screens"]["count"] == 3);
    BOOST_TEST(far.get("/hosts").ok()["data"].size() == 3U);
    BOOST_TEST(host_of(far, b.id) == "b");
    BOOST_TEST(far.get("/screens/scr_00000000000000000000").outcome() == "404 SCREEN_NOT_FOUND");
    BOOST_TEST(far.get("/screens?after=7").outcome() == "400 INVALID_ARGUMENT");

    Client screen = far.on(b.id);
    const Response typed = screen.post("/type", R"({"text": "far"})");
    BOOST_TEST(b.last_history()["request_id"] == typed.header("Request-Id"));
    BOOST_TEST(screen.post("/type", "{").outcome() == "400 INVALID_ARGUMENT");
    BOOST_TEST(screen.get("/screenshot").ok()["data"].is_string());

    const Json saved =
        far.finish(far.post("/templates", Json::object({{"screen_id", b.id}, {"name", "base"}})));
    BOOST_TEST(c.api.get("/templates").ok()["data"].at(0)["host"] == "b");
    BOOST_TEST(c.api.post("/templates", Json::object({{"screen_id", c.id}, {"name", "base"}})).outcome() ==
               "400 INVALID_ARGUMENT");
    const std::string made =
        c.create(Json::object({{"template_id", saved["template_id"]}, {"name", "made"}}));
    BOOST_TEST(host_of(far, made) == "b");
    BOOST_TEST(c.screen.patch("", R"({"name": "made"})").error()["details"]["problem"] == "conflict");

    const Json looked = far.post("/mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                                             "params": {"name": "look", "arguments": {"screen": "made"}}})")
                            .ok();
    BOOST_TEST(looked["result"]["content"].at(1)["data"].as_string().size() > 100U);

    far.finish(far.del("/screens/" + made));
    BOOST_TEST((listed(c.api, "/screens?state=deleted") == std::set{made}));
    BOOST_TEST(far.del("/templates/" + saved["template_id"].as_string()).status == 204);
    BOOST_TEST(listed(c.api, "/templates?limit=1").empty());

    // Without a certificate of the fleet's, neither port lets a caller in.
    for (const std::string& url : {address_of("b") + ":7443/v1/health", address_of("a") + ":2379/version"}) {
        const std::vector<std::string> curl{
            "curl", "-sf", "--noproxy", "*", "--cacert", site.path() / "a/ca.pem", "https://" + url};
        BOOST_TEST(run_process(curl).status != 0);
        std::vector<std::string> known = curl;
        known.insert(known.end(), {"--cert", site.path() / "a/host.pem"});
        BOOST_TEST(run_process(known).status == 0);
    }
}

BOOST_AUTO_TEST_CASE(files_and_views_travel_through_another_host) {
    Client far = a.api.on(b.id);
    std::string bytes(3'000'001, '\0');
    std::ranges::generate(bytes,
                          [random = std::mt19937(1)]() mutable { return static_cast<char>(random()); });
    for (const std::optional<std::uint64_t> length : {std::optional(bytes.size()), {}}) {
        const std::string path = length ? "/tmp/sized" : "/tmp/chunked";
        const auto source = [rest = std::string_view(bytes)](char* buffer, std::size_t size) mutable {
            const std::size_t count = rest.copy(buffer, size);
            rest.remove_prefix(count);
            return count;
        };
        far.send({.method = "PUT", .url = "/files?path=" + path, .source = source, .source_size = length})
            .ok();
        BOOST_TEST((b.vm->file(path) == bytes));
        BOOST_TEST((far.get("/files?path=" + path).body == bytes));
    }
    far.put("/files?path=/tmp/empty", "").ok();
    BOOST_TEST((b.vm->file("/tmp/empty") == ""));
    // The owner refuses this upload before its body, and the next call must not meet the body's remains.
    BOOST_TEST(far.put("/files", bytes).outcome() == "400 INVALID_ARGUMENT");

    Viewer viewer(view_link(far), {encoding::raw});
    for (const std::uint8_t grey : {40, 90}) {
        b.vm->paint(grey);
        viewer.await([&] { return viewer.picture.at({900, 900}) == grey * 0x010101U; });
    }
    viewer.say("nonsense");
    BOOST_TEST(viewer.await_close() == 1002);
}

BOOST_AUTO_TEST_CASE(a_models_turn_runs_through_another_host) {
    Client far = a.api.on(b.id);
    const char* const turn = R"({"vendor": "anthropic", "items": [
        {"type": "tool_use", "id": "t", "name": "computer", "input": {"action": "type", "text": "far"}}]})";
    b.vm->take_log();
    const Json result = far.post("/turn", turn).ok()["results"].at(0);
    BOOST_TEST(!result.has("is_error"), result.dump());
    BOOST_TEST(b.vm->take_log() == Log({"type f", "type a", "type r"}));

    a.api.as_person("dana", PeopleRig::password).on(b.id).post("/control").ok();
    b.vm->take_log();
    BOOST_TEST(far.post("/turn", turn).error()["code"] == "CONTROL_HELD");
    BOOST_TEST(b.vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(a_connection_needs_the_hosts_name_in_its_certificate_and_is_used_again) {
    fleet::ConnectionPool pool(site.path() / "a");
    const Budget budget(60s);
    const auto call = [&](const std::string& host) {
        const std::shared_ptr<fleet::HttpConnection> connection = pool.take(host + ":7443", budget);
        BOOST_TEST(connection->request("GET", "/v1/health", {}, {}, budget).status == 200);
        connection->read_body(budget);
        // The inode tells one socket from the next, which the descriptor's number does not.
        const int socket = connection->prepare_wait({.receive = true}).value().fd;
        return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(socket)).string();
    };
    BOOST_TEST(call(address_of("b")) == call(address_of("b")));

    // b's address as a single number leads to the same proxy, under a name that its certificate lacks.
    const std::string alias = std::to_string(ntohl(::inet_addr(address_of("b").c_str())));
    BOOST_CHECK_EXCEPTION(call(alias), Error, [](const Error& error) {
        return std::string_view(error.what()).starts_with("certificate verify failed");
    });
    BOOST_CHECK_EXCEPTION(fleet::ConnectionPool(site.path() / "none"), Error, [](const Error& error) {
        return std::string_view(error.what()).ends_with("No such file or directory.");
    });
}

BOOST_AUTO_TEST_CASE(keys_people_and_secrets_hold_everywhere_and_are_sealed_in_etcd) {
    Client dana = b.api.as_person("dana", PeopleRig::password);
    const Json key = dana.post("/keys", Json::object({{"name", "bound"},
                                                      {"permissions", Json::array({"read"})},
                                                      {"screen_ids", Json::array({c.id})}}))
                         .ok();
    Client bound = a.api.with_key(key["secret"].as_string());
    BOOST_TEST((listed(bound) == std::set{c.id}));
    BOOST_TEST(bound.on(b.id).get("").outcome() == "403 PERMISSION_DENIED");
    BOOST_TEST(bound.get("/hosts").outcome() == "403 PERMISSION_DENIED");

    dana.put("/secrets/PIN", R"({"value": "very private", "screen_ids": null})").ok();
    dana.put("/secrets/FAR", Json::object({{"value", "far away"}, {"screen_ids", Json::array({c.id})}})).ok();
    BOOST_TEST(dana.del("/secrets/FAR").status == 204);
    c.member->catch_up();
    BOOST_TEST(c.service->secrets.open(c.store.secrets.find("PIN").value()).value() == "very private");
    BOOST_TEST(run_process({"grep", "-rqF", "very private", site.path()}).status == 1);

    dana.on(c.id).post("/control").ok();
    BOOST_TEST(a.api.on(c.id).post("/click").outcome() == "409 CONTROL_HELD");

    // A host that was away learns what has ended meanwhile.
    c.stop();
    dana.del("/keys/" + key["id"].as_string()).ok();
    BOOST_TEST(dana.del("/secrets/PIN").status == 204);
    a.service->credentials.delete_user("dana");
    a.member->share();
    c.restart();
    await_quorum();
    BOOST_TEST(c.api.with_key(bound.key()).get("/me").error()["details"]["reason"] == "revoked");
    BOOST_TEST(c.store.all_secrets().empty());
    BOOST_TEST(c.store.all_users().empty());
}

BOOST_AUTO_TEST_CASE(a_create_goes_where_there_is_room_and_happens_once) {
    drain(a);
    const std::set<std::string> first{host_of(a.api, a.create()), host_of(a.api, a.create())};
    BOOST_TEST((first == std::set<std::string>{"b", "c"}));
    BOOST_TEST(a.screen.post("/fork").outcome() == "409 NO_CAPACITY");

    for (int round = 0; round < 5; ++round) {
        const std::string key = "once-" + std::to_string(round);
        std::vector<std::future<std::string>> calls;
        calls.reserve(hosts.size());
        for (const auto& [name, rig] : hosts) {
            calls.push_back(std::async(std::launch::async, [api = rig->api.with_key(a.api.key()),
                                                            key]() mutable {
                Response reply;
                eventually("the first call to end", [&] {
                    reply = api.post("/screens", Json::object({{"name", key}}), {{"Idempotency-Key", key}});
                    return reply.outcome() != "409 IDEMPOTENCY_KEY_IN_USE";
                });
                return api.finish(reply)["screen_id"].as_string();
            }));
        }
        std::set<std::string> ids;
        for (std::future<std::string>& call : calls) {
            ids.insert(call.get());
        }
        BOOST_TEST(ids.size() == 1U);
    }
    BOOST_TEST(listed(b.api).size() == 10U);
    BOOST_TEST(a.api.post("/screens", "{}", {{"Idempotency-Key", "once-0"}}).outcome() ==
               "422 IDEMPOTENCY_KEY_REUSED");

    b.host.room = 0;
    BOOST_TEST(
        host_of(a.api, a.api.finish(a.api.post("/screens", "{}", {{"Idempotency-Key", "x"}}))["screen_id"]
                           .as_string()) == "c");
    c.host.room = 0;
    BOOST_TEST(a.api.post("/screens").outcome() == "409 NO_CAPACITY");
}

BOOST_AUTO_TEST_CASE(a_host_that_is_down_takes_only_its_own_screens_along) {
    c.stop();
    const Response refused = a.api.on(c.id).post("/click");
    BOOST_TEST(refused.outcome() == "503 SCREEN_UNAVAILABLE");
    BOOST_TEST(refused.error()["outcome"] == "not_applied");
    BOOST_TEST(a.api.get("/hosts").ok()["data"].at(2)["state"] == "down");
    BOOST_TEST(listed(a.api).contains(c.id));
    BOOST_TEST(host_of(a.api, a.create()) != "c");
    c.restart();
    BOOST_TEST(host_of(a.api, c.id) == "c");
}

BOOST_AUTO_TEST_CASE(a_removed_hosts_entries_leave_etcd_and_those_of_a_member_do_not) {
    fleet::Etcd direct(a.member->connections, a.fleet_options.etcd, {});
    // A roster gets other hosts' entries only from etcd, so a's roster shows what etcd holds.
    const auto is_in_etcd = [&](const std::string& screen_id) {
        BOOST_TEST_REQUIRE(a.member->catch_up());
        const std::vector<std::string> keys = a.member->roster.keys();
        return std::count(keys.begin(), keys.end(), fleet::prefix::entries + screen_id) == 1;
    };
    c.stop();
    BOOST_TEST(is_in_etcd(c.id));
    direct.write({{fleet::prefix::hosts + "c"}, {fleet::prefix::entries + b.id}});
    in_time("the entries to be put right", [&] { return !is_in_etcd(c.id) && is_in_etcd(b.id); });
    c.restart();
    in_time("its return", [&] { return listed(a.api) == std::set{a.id, b.id, c.id}; });
}

BOOST_AUTO_TEST_CASE(an_entry_belongs_to_the_host_that_it_names_whatever_the_mark_in_its_id) {
    c.stop();
    // This is how etcd will look once a screen that a made has moved to c.
    const std::string moved = "scr_" + a.member->mark + std::string(15, '0');
    const Json entry = a.screen.get("").ok().set("id", moved).set("name", "moved").set("host", "c");
    fleet::Etcd(a.member->connections, a.fleet_options.etcd, {})
        .write({{fleet::prefix::entries + moved, entry.dump()}});
    a.restart();
    for (Rig* rig : std::array<Rig*, 2>{&a, &b}) {
        in_time("the entry", [&] { return listed(rig->api).contains(moved); });
        BOOST_TEST(rig->member->roster.owner_of(moved).value().name == "c");
    }
}

BOOST_AUTO_TEST_CASE(a_write_that_etcd_refuses_is_an_error_with_its_reason) {
    fleet::Etcd direct(a.member->connections, a.fleet_options.etcd, {});
    BOOST_CHECK_EXCEPTION(direct.write({{"note", "text", /*lease=*/"5"}}), Error, [](const Error& error) {
        return std::string(error.what()).ends_with("requested lease not found");
    });
}

BOOST_AUTO_TEST_CASE(without_etcd_screens_work_and_revocations_travel_and_a_new_etcd_is_filled_again) {
    etcd.reset();
    await_quorum(false);
    b.restart();
    BOOST_TEST(a.api.post("/screens").error()["details"]["reason"] == "no_quorum");
    BOOST_TEST(b.screen.post("/fork").error()["details"]["reason"] == "no_quorum");
    b.api.on(c.id).post("/click").ok();
    Client dana = b.api.as_person("dana", PeopleRig::password);
    dana.on(c.id).post("/control").ok();
    dana.del("/keys/" + c.api.get("/me").ok()["credential"]["id"].as_string()).ok();
    BOOST_TEST(c.api.get("/me").outcome() == "401 UNAUTHENTICATED");
    BOOST_TEST(c.api.post("/fleet/changes", R"({"sealed": "AAAA"})").outcome() == "401 UNAUTHENTICATED");

    std::filesystem::remove_all(site.path() / "a/etcd");
    start_etcd();
    Client third = c.api.with_key(a.api.key());
    in_time("a create", [&] { return third.post("/screens").status == 202; });
    in_time("the directory", [&] { return listed(third).size() == 4 && listed(b.api).size() == 4; });
    BOOST_TEST(a.api.with_key(c.api.key()).get("/me").outcome() == "401 UNAUTHENTICATED");
}

BOOST_AUTO_TEST_CASE(a_host_with_stale_rows_brings_nothing_back) {
    etcd.reset();
    await_quorum(false);
    Client signed_out = a.api.as_person("dana", PeopleRig::password);
    c.stop();
    // Away from the others, c takes the old password.
    const screens::Context apart{c.settings, c.store, c.host, c.clock};
    screens::SignIn(apart).begin("dana", PeopleRig::password, "127.0.0.1");
    start_etcd();
    BOOST_TEST(signed_out.del("/session").status == 204);
    a.service->credentials.set_password("dana", "a new password");
    a.member->share();
    c.restart();
    await_quorum();
    for (const auto& [name, rig] : hosts) {
        in_time("the password on " + name, [&, &rig = rig] {
            return rig->store.user_by_name("dana")->password_hash ==
                   a.store.user_by_name("dana")->password_hash;
        });
        in_time("the sign-ins to end on " + name,
                [&rig = rig] { return rig->store.database.read("SELECT 1 FROM sessions").empty(); });
    }
    c.api.as_person("dana", "a new password");
}

BOOST_AUTO_TEST_CASE(rule_18_a_revocation_on_one_host_stops_typing_on_another) {
    c.vm->typing.close();
    auto typing = std::async(std::launch::async, [far = b.api.on(c.id)]() mutable {
        return far.post("/type", R"({"text": "far"})");
    });
    eventually("typing to begin", [&] { return c.vm->typing.waiting() > 0; });
    a.dana.del("/v1/keys/" + b.api.get("/me").ok()["credential"]["id"].as_string()).ok();
    BOOST_TEST_REQUIRE(c.member->catch_up());
    c.service->tick();
    c.vm->typing.open();
    BOOST_TEST(typing.get().ok()["results"].at(0)["error"]["code"] == "UNAUTHENTICATED");
    BOOST_TEST(c.vm->take_log().empty());
}

BOOST_AUTO_TEST_CASE(a_host_that_is_cut_off_for_too_long_takes_no_keys_until_it_is_back_in_touch) {
    const auto is_cut_off = [](Client client) {
        return client.get("/me").error()["details"]["reason"] == "cut_off";
    };
    Client revoked = c.api.with_key(a.api.key());
    in_time("the keys to spread", [&] { return revoked.get("/me").status == 200; });
    // With no etcd at its own address and no proxy, c hears nothing from the fleet.
    const std::vector<std::string> real_etcd =
        std::exchange(c.fleet_options.etcd, {"https://" + address_of("c") + ":2379"});
    proxies.pop_back();
    c.restart();
    a.dana.del("/v1/keys/" + a.api.get("/me").ok()["credential"]["id"].as_string()).ok();
    c.clock.advance(cut_off_limit - 4h);
    BOOST_TEST(revoked.get("/me").status == 200);

    std::future<Response> typing = c.block_with("late");
    c.clock.advance(4h);
    c.service->tick();
    BOOST_TEST(typing.get().ok()["results"].at(0)["error"]["details"]["reason"] == "cut_off");
    BOOST_TEST(is_cut_off(revoked));
    BOOST_TEST(c.api.get("/ready").status == 503);
    c.restart();
    BOOST_TEST(is_cut_off(revoked));

    c.fleet_options.etcd = real_etcd;
    c.restart();
    in_time("its return", [&] { return c.api.get("/me").status == 200; });
    BOOST_TEST(revoked.get("/me").error()["details"]["reason"] == "revoked");
}

BOOST_AUTO_TEST_CASE(without_etcd_hosts_that_agree_on_their_keys_go_on_taking_them) {
    etcd.reset();
    await_quorum(false);
    advance(2 * cut_off_limit);
    for (const auto& [name, rig] : hosts) {
        in_time("keys to work on " + name, [&rig = rig] { return rig->api.get("/me").status == 200; });
    }
}

BOOST_FIXTURE_TEST_CASE(a_join_that_would_replace_a_person_is_refused_until_one_is_gone, SmallFleet) {
    join("a");
    in_time("the first host", [&] { return a.api.get("/ready").status == 200 && a.member->has_quorum(); });
    a.member->share();
    const Headers once{{"Idempotency-Key", "early"}};
    const Json early = b.api.finish(b.api.post("/screens", "{}", once));
    b.service->credentials.create_user("Dana", "another password");
    join("b");
    BOOST_TEST(b.api.get("/ready").status == 503);
    b.api.as_person("Dana", "another password");
    b.screen.post("/click").ok();
    b.service->credentials.delete_user("Dana");
    in_time("the join", [&] { return b.api.get("/ready").status == 200; });
    b.api.as_person("dana", PeopleRig::password);
    in_time("b's record", [&] { return a.api.get("/hosts").ok()["data"].size() == 2; });
    BOOST_TEST(a.api.with_key(b.api.key()).post("/screens", "{}", once).ok()["screen_id"] ==
               early["screen_id"]);
}

BOOST_AUTO_TEST_SUITE_END()
