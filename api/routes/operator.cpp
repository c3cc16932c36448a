#include "api/routes/common.hpp"

namespace screenhost::api {
namespace {

Reply get_health(Call& call) {
    call.accept();
    return json_reply(Json::object({{"status", "ok"}}));
}

Reply get_ready(Call& call) {
    call.service.health.require_ready();
    if (call.fleet != nullptr) {
        call.fleet->require_joined();
        call.service.credentials.require_trusted();
    }
    return get_health(call);
}

Reply get_metrics(Call& call) {
    call.accept();
    return {200,
            {{"Content-Type", "text/plain; version=0.0.4"}},
            call.metrics.render(call.service.health.counts(call.pass))};
}

}  // namespace

void add_operator_routes(Routes& routes) {
    const screens::Access anyone{.callers = screens::Callers::Anyone};
    routes.push_back({"GET", "/v1/health", "getHealth", anyone, Recorded::No, get_health});
    routes.push_back({"GET", "/v1/ready", "getReady", anyone, Recorded::No, get_ready});
    routes.push_back({"GET", "/v1/metrics", "getMetrics", {Permission::Read}, Recorded::No, get_metrics});
}

}  // namespace screenhost::api
