#include "api/routes/common.hpp"
#include "fleet/load.hpp"

namespace screenhost::api {
namespace {

Json host_json(const std::string& name, const Json& load, bool answering) {
    Json host = Json::object({{"name", name},
                              {"state", "down"},
                              {"answering", answering},
                              {"problem", nullptr},
                              {"images", Json::array()},
                              {"accelerator", ""},
                              {"version", ""}});
    for (const char* figure :
         {"screens", "running", "memory_mb", "promised_mb", "free_disk_mb", "cpus", "load"}) {
        host.set(figure, 0);
    }
    for (const auto& [field, value] : load.members()) {
        if (host.has(field)) {
            host.set(field, value);
        }
    }
    return host;
}

Reply list_hosts(Call& call) {
    call.accept();
    call.pass.scope().require_whole_server("list the hosts, which have all screens");
    Json hosts = Json::array();
    Json fleet;
    if (call.fleet == nullptr) {
        hosts.push(host_json(fleet::machine_name(),
                             fleet::with_load(fleet::measure_host(call.service), call.service), true));
    } else {
        fleet = Json::object({{"quorum", call.fleet->catch_up()}});
        for (const fleet::Peer& peer : call.fleet->roster.hosts()) {
            hosts.push(host_json(peer.name, peer.load, peer.name == call.fleet->name));
        }
    }
    return json_reply(Json::object({{"data", hosts}, {"next", nullptr}, {"fleet", fleet}}));
}

Reply take_fleet_changes(Call& call) {
    const std::string sealed = call.body.require("sealed").text(max_json_bytes).value();
    call.accept();
    if (call.fleet == nullptr) {
        throw screens::unauthenticated("unknown", "This server is in no fleet.");
    }
    call.fleet->require_joined();
    call.fleet->sharing.take_parcel(sealed);
    return {204};
}

}  // namespace

void add_host_routes(Routes& routes) {
    routes.push_back({"GET", "/v1/hosts", "listHosts", {Permission::Read}, Recorded::No, list_hosts});
    routes.push_back({.method = "POST",
                      .path = "/v1/fleet/changes",
                      .operation = "takeFleetChanges",
                      .access = {.callers = screens::Callers::Anyone},
                      .recorded = Recorded::No,
                      .handle = take_fleet_changes,
                      .repeats = Repeats::RunAgain,
                      .body_limit = {max_json_bytes, 10}});
}

}  // namespace screenhost::api
