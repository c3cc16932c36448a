#include "tests/fleet/three_hosts.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <spdlog/fmt/fmt.h>

#include "tests/vm/fresh_screen.hpp"

namespace screenhost::test {
namespace {

std::filesystem::path site_folder() {
    const char* folder = std::getenv("SCREENHOST_PRIVATE_HOST");
    return folder != nullptr ? folder : throw std::runtime_error("These tests run within hosts.sh.");
}

void open_doors(ThreeHosts& hosts) {
    std::string config =
        "defaults\n  mode tcp\n  timeout connect 5s\n  timeout client 10m\n  timeout server 10m\n";
    for (const int door : {1, 2, 3}) {
        config += fmt::format(
            "listen door{0}\n  bind 127.0.0.1:700{0},127.0.0.1:71{0}1-71{0}3\n"
            "  server host 10.78.0.{0}:443 ssl verify none\n",
            door);
    }
    replace_file(site_folder() / "doors.cfg", config);
    hosts.doors.emplace(std::vector<std::string>{"haproxy", "-db", "-f", site_folder() / "doors.cfg"},
                        site_folder() / "doors.log");
}

}  // namespace

FleetHost::FleetHost(char letter) : name(1, letter), number(letter - 'a' + 1), folder(site_folder() / name) {}

std::vector<std::string> FleetHost::there(std::vector<std::string> argv) const {
    const std::string pid = boost::trim_copy(read_file(site_folder() / (name + ".pid")));
    argv.insert(argv.begin(), {"nsenter", "--target", pid, "--mount", "--net"});
    return argv;
}

void FleetHost::start_daemons() {
    etcd.emplace(there({"etcd", "--config-file", folder / "etcd.yml"}), folder / "etcd.log");
    proxy.emplace(there({"haproxy", "-db", "-f", folder / "haproxy.cfg"}), folder / "haproxy.log");
}

void FleetHost::start_server(std::optional<Server>& server, const FleetHost& door,
                             const std::string& pool) const {
    server.emplace(
        folder / "state",
        std::vector<std::string>{
            "--keep-deleted-days", "0", "--pool", pool, "--fleet-name", name, "--fleet-folder", folder,
            "--fleet-address", fmt::format("10.77.0.{}:7443", number), "--fleet-etcd",
            fmt::format("https://10.77.0.{}:2379,https://10.77.0.{}:2379", number, number % 3 + 1)},
        there({}), 7100 + 10 * door.number + number);
}

void FleetHost::drain(bool on) const {
    on ? replace_file(folder / "state/draining", "") : void(remove(folder / "state/draining"));
}

void FleetHost::await_proxy(const std::string& key) const {
    // Until its next check, HAProxy answers by itself or hands the call to another host.
    const cli::HttpRequest request{"GET",
                                   fmt::format("http://127.0.0.1:{}/v1/hosts", 7000 + number),
                                   {{"Authorization", "Bearer " + key}}};
    eventually("the proxy of " + name, [&] {
        const cli::HttpReply reply = cli::HttpClient().send(request);
        const std::vector<Json> all =
            reply.status == 200 ? reply.json()["data"].items() : std::vector<Json>();
        return std::any_of(all.begin(), all.end(), [&](const Json& host) {
            return host["name"] == name && host["answering"] == true;
        });
    });
}

ThreeHosts& three_hosts() {
    static ThreeHosts hosts;
    return hosts;
}

void start_shared_server(std::optional<Server>& server, const std::filesystem::path& /*state*/) {
    ThreeHosts& hosts = three_hosts();
    write_site(site_folder(), 3,
               {"a,10.77.0.1,10.78.0.1:443,7111", "b,10.77.0.2,10.78.0.2:443,7112",
                "c,10.77.0.3,10.78.0.3:443,7133"});
    open_doors(hosts);
    for (FleetHost* host : {&hosts.a, &hosts.b, &hosts.c}) {
        host->start_daemons();
    }
    hosts.a.start_server(hosts.server_a, hosts.a, "0");
    hosts.c.start_server(hosts.server_c, hosts.c, "0");
    hosts.b.start_server(server, hosts.a, "1");
    hosts.a.drain(true);
    hosts.c.drain(true);
    for (const FleetHost* host : {&hosts.a, &hosts.b, &hosts.c}) {
        host->await_proxy(server->client().key());
    }
    Client own = hosts.b.client(server->client().key());
    eventually("the fleet", [&] {
        const Json all = own.get("/hosts").ok()["data"];
        return all.size() == 3 && all.at(0)["state"] == "draining" && all.at(2)["state"] == "draining";
    });
    Server::await_pool(own);
}

Json fresh_screen_source() {
    return Json::object();
}

}  // namespace screenhost::test
