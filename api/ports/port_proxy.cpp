#include "api/ports/port_proxy.hpp"

#include <spdlog/spdlog.h>

#include "api/cluster.hpp"
#include "api/fleet/forward.hpp"
#include "api/identity.hpp"
#include "api/ports/port_headers.hpp"

namespace screenhost::api {
namespace {

/// This is shorter than servers' own limits, of 2 s and up. So a request is never sent just as one of them
/// closes.
constexpr Seconds kept_connection_limit{1};

}  // namespace

bool PortProxy::serve(const Request& request, const PortVisit& visit, RequestHead head, std::string& unread) {
    const PortName& name = visit.name();
    screens::Service& service = server_.service;
    client_.detect_loss();
    if (const Connector to_owner = server_.cluster.find_owner_for_port(name.screen_id, request)) {
        reuse_or_connect(name.screen_id, to_owner);
        head.set(forwarded_header, service.context.settings.host_name.value());
        return pass_on(std::move(head), unread, [](ResponseHead& /*as the owner has made it*/) {});
    }
    const std::optional<screens::PortRow> row = service.ports.find(name.screen_id, name.port);
    visit.require_secrets_of(row);
    reuse_or_connect(row.value().url_secret, [&] { return service.ports.connect(*row); });
    const std::string url =
        port_url(service.context.settings, base_url(service.context.settings, request), *row);
    head.target(visit.target);
    edit_for_guest(head, *row, url);
    return pass_on(std::move(head), unread,
                   [&](ResponseHead& response) { edit_for_visitor(response, *row, url); });
}

void PortProxy::reuse_or_connect(const std::string& purpose,
                                 const std::function<std::shared_ptr<Duplex>()>& connect) {
    if (kept_for_ != purpose || !kept_is_idle()) {
        kept_.reset();
        kept_ = connect();
        kept_for_ = purpose;
    }
}

bool PortProxy::pass_on(RequestHead head, std::string& unread,
                        const std::function<void(ResponseHead&)>& edit) {
    std::shared_ptr<Duplex> service = std::move(kept_);
    Passage passage(client_, *service);
    passage.up.held = std::exchange(unread, {});
    try {
        const Reusable reusable = relay_request(passage, std::move(head), edit);
        unread = std::move(passage.up.held);
        if (!reusable.client) {
            // Let the client see the end now. Closing the guest's connection can take a moment.
            client_.finish();
        } else if (reusable.service) {
            kept_ = std::move(service);
        }
        return reusable.client;
    } catch (const ResponseCutShort& error) {
        spdlog::debug("A port's response was cut short: {}", error.what());
        client_.reset();
        return false;
    }
}

bool PortProxy::kept_is_idle() {
    try {
        return kept_ && !kept_->receive();
    } catch (const Error&) {
        return false;
    }
}

void PortProxy::await_next_request() {
    const Budget budget(kept_connection_limit);
    try {
        while (kept_is_idle() &&
               await_any({{&client_, {.receive = true}}, {kept_.get(), {.receive = true}}}, budget)) {
            if (pollfd client = client_.prepare_wait({.receive = true}).value(); ::poll(&client, 1, 0) > 0) {
                return;
            }
        }
    } catch (const Error& error) {
        spdlog::trace("A kept connection to a port has ended: {}", error.what());
    }
    kept_.reset();
}

}  // namespace screenhost::api
