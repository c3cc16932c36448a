#include "api/cluster.hpp"
#include "api/metrics.hpp"
#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Reply get_health(Call& /*call*/) {
    return json_reply(Json::object({{"status", "ok"}}));
}

Reply get_ready(Call& call) {
    call.service.health.require_ready();
    call.cluster.require_ready();
    return get_health(call);
}

Reply get_metrics(Call& call) {
    return {200,
            {{"Content-Type", "text/plain; version=0.0.4"}},
            call.metrics.render(call.service.health.counts(call.pass))};
}

/// Starts from defaults and overlays the host's load report. A host that is down has no report.
Json host_json(const fleet::Peer& peer, bool answering) {
    Json host = Json::object({{"name", peer.name},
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
    for (const auto& [field, value] : peer.load.members()) {
        if (host.has(field)) {
            host.set(field, value);
        }
    }
    return host;
}

Reply list_hosts(Call& call) {
    call.pass.scope().require_whole_server("list the hosts, which have all screens");
    const Cluster::Hosts hosts = call.cluster.hosts();
    Reply reply = list_reply(Json::array_of(
        hosts.all, [&](const fleet::Peer& peer) { return host_json(peer, peer.name == hosts.this_host); }));
    reply.json.set("fleet", hosts.quorum ? Json::object({{"quorum", *hosts.quorum}}) : Json());
    return reply;
}

Reply take_fleet_changes(Call& call) {
    call.cluster.take_changes(call.body["sealed"].text().value());
    return {204};
}

}  // namespace

Handlers operator_handlers() {
    return {{"getHealth", get_health},
            {"getReady", get_ready},
            {"getMetrics", get_metrics},
            {"listHosts", list_hosts},
            {"takeFleetChanges", take_fleet_changes}};
}

}  // namespace screenhost::api
