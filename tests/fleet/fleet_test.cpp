#include <boost/test/unit_test.hpp>

#include "common/crypto.hpp"
#include "common/system/process.hpp"
#include "common/text.hpp"
#include "tests/fleet/three_hosts.hpp"
#include "tests/vm/fresh_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct InFleet : FreshScreen {
    void await_states(const std::string& wanted) {
        eventually("the hosts to be " + wanted, [&] {
            std::string states;
            const Json all = api.get("/hosts").ok();
            for (const Json& host : all["data"].items()) {
                states += host["state"].as_string() + " ";
            }
            return states + (all["fleet"]["quorum"] == true ? "with" : "without") + " quorum" == wanted;
        });
    }

    /// Each screen's host, by id.
    static std::multimap<std::string, std::string> listed(Client client) {
        std::multimap<std::string, std::string> found;
        for (const Json& one : client.get("/screens").ok()["data"].items()) {
            found.emplace(one["id"].as_string(), one["host"].as_string());
        }
        return found;
    }

    std::string hosts_with_vm(const std::string& screen_id) {
        std::string names;
        for (const FleetHost* host : {&hosts.a, &hosts.b, &hosts.c}) {
            names +=
                run_checked(host->there({"virsh", "list", "--name"})).find(screen_id) != std::string::npos
                    ? host->name
                    : "";
        }
        return names;
    }

    ThreeHosts& hosts = three_hosts();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(three_hosts_with_vms, InFleet)

BOOST_AUTO_TEST_CASE(files_stream_through_another_host) {
    BOOST_TEST(screen.get("").ok()["host"] == "b");
    BOOST_TEST(api.get("/hosts").ok()["data"].at(0)["answering"] == true);
    const std::string bytes = random_text(6 << 20);
    upload("/tmp/whole", bytes);
    BOOST_TEST((download("/tmp/whole") == bytes));
    BOOST_TEST(screen.get("/files?path=/tmp/whole", {{"Range", "bytes=5-9"}}).body == bytes.substr(5, 5));

    std::size_t sent = 0;
    const auto source = [&](char* buffer, std::size_t size) {
        const std::size_t count = bytes.copy(buffer, size, sent);
        sent += count;
        return count;
    };
    BOOST_TEST(
        screen.send({.method = "PUT", .url = "/files?path=/tmp/chunked", .source = source}).ok()["sha256"] ==
        sha256_hex(bytes));
    BOOST_TEST(screen.put("/files?path=/tmp/empty", "").ok()["size_bytes"] == 0);
    BOOST_TEST(screen.put("/files?path=/proc/none", bytes).error()["outcome"] == "not_applied");
    BOOST_TEST(screen.get("/files?path=/tmp/none").outcome() == "404 FILE_NOT_FOUND");
}

BOOST_AUTO_TEST_CASE(one_host_is_killed_and_one_cut_off_and_no_screen_is_lost_or_doubled) {
    hosts.c.drain(false);
    await_states("draining up up with quorum");
    const Headers once{{"Idempotency-Key", "second"}};
    const Response begun = api.post("/screens", R"({"name": "second"})", once);
    const std::string second_id = api.finish(begun)["screen_id"].as_string();
    Client second = api.on(second_id);
    const std::multimap<std::string, std::string> before{{id, "b"}, {second_id, "c"}};
    BOOST_TEST_REQUIRE((listed(api) == before));
    sh("echo first >/dev/shm/mark");
    shell(second, "echo second >/dev/shm/mark");

    hosts.server_c->kill();
    hosts.c.etcd.reset();
    hosts.c.proxy.reset();
    BOOST_TEST(second.post("/click").outcome() == "503 SCREEN_UNAVAILABLE");
    await_states("draining up down with quorum");
    BOOST_TEST(sh("cat /dev/shm/mark") == "first\n");
    // The host that holds the idempotency key is down, so no other host may make the screen.
    BOOST_TEST(api.post("/screens", R"({"name": "second"})", once).error()["outcome"] == "unknown");

    run_checked({"ip", "link", "set", "fleet-b", "down"});
    BOOST_TEST(screen.get("/screenshot").outcome() == "503 SCREEN_UNAVAILABLE");
    Client cut_off = hosts.b.client(api.key());
    for (Client* side : {&api, &cut_off}) {
        eventually("the quorum to go", [&] { return side->get("/hosts").ok()["fleet"]["quorum"] == false; });
        BOOST_TEST(side->post("/screens").error()["details"]["reason"] == "no_quorum");
        BOOST_TEST((listed(*side) == before));
    }
    Client direct = cut_off.on(id);
    BOOST_TEST(shell(direct, "cat /dev/shm/mark") == "first\n");
    direct.patch("", R"({"labels": {"while": "cut-off"}})").ok();

    run_checked({"ip", "link", "set", "fleet-b", "up"});
    hosts.c.start_daemons();
    hosts.server_c->start();
    await_states("draining up up with quorum");
    eventually("the label", [&] { return api.get("/screens?label=while:cut-off").ok()["data"].size() == 1; });
    eventually("the second screen", [&] { return second.get("").json()["health"]["exec"] == "ok"; });
    for (const FleetHost* host : {&hosts.a, &hosts.b, &hosts.c}) {
        host->await_proxy(api.key());
        Client client = host->client(api.key());
        Response repeat;
        eventually("a repeat through " + host->name, [&] {
            repeat = client.post("/screens", R"({"name": "second"})", once);
            return repeat.status != 503;
        });
        BOOST_TEST(repeat.ok()["screen_id"] == second_id);
        BOOST_TEST((listed(client) == before));
    }
    BOOST_TEST(sh("cat /dev/shm/mark") + shell(second, "cat /dev/shm/mark") == "first\nsecond\n");
    BOOST_TEST(hosts_with_vm(id) + " " + hosts_with_vm(second_id) == "b c");

    hosts.c.drain(true);
    await_states("draining up draining with quorum");
    api.finish(second.del(""));
    // Left alone, this server would go on to save a boot, and starve the other tests.
    hosts.server_c->stop();
    run_checked(hosts.c.there({"sh", "-c", "virsh list --name | xargs -rn1 virsh destroy"}));
}

BOOST_AUTO_TEST_SUITE_END()
