#include <fmt/format.h>

#include "api/cluster.hpp"
#include "api/fleet/placement.hpp"
#include "api/routes/common.hpp"
#include "common/scope_guard.hpp"
#include "fleet/load.hpp"

namespace screenhost::api {
namespace {

/// The Cluster of a host in a fleet. Lists are served from the host's copy of the fleet's directory.
class FleetCluster final : public Cluster {
public:
    FleetCluster(screens::Service& service, fleet::Member& member) : service_(service), member_(member) {}

    std::string organization_id() const override { return member_.organization_id; }
    bool catch_up() override { return member_.catch_up(); }
    void share() override { member_.share(); }
    void close() override { member_.close(); }

    void require_ready() const override {
        member_.require_joined();
        service_.credentials.require_trusted();
    }

    void take_changes(const std::string& sealed) override {
        member_.require_joined();
        member_.credential_sync.apply_batch(sealed);
    }

    Forwarder find_owner(const std::string& id, const Request& request) override {
        const std::optional<fleet::Peer> owner = other_owner(id, request);
        if (!owner) {
            return nullptr;
        }
        return [this, peer = *owner](const RawCall& call) {
            Reply reply = forwarding(call).to(peer);
            reply.from_other_host = true;
            return reply;
        };
    }

    Connector find_owner_for_port(const std::string& screen_id, const Request& request) override {
        const std::optional<fleet::Peer> owner = other_owner(screen_id, request);
        if (!owner) {
            return nullptr;
        }
        return [this, peer = *owner] { return connect_raw(member_, peer, service_.gate.take_seat()); };
    }

    Reply place_create(const RawCall& call, const Json& body, const std::string& key_id,
                       const std::function<Reply()>& run_here) override {
        return service_.idempotency.knows(key_id)
                   ? run_here()
                   : api::place_create(forwarding(call), body, key_id, run_here);
    }

    NameReservation reserve_name(fleet::Collection collection, const std::string& name) override {
        if (name.empty()) {
            // The server will generate a name and check it against the directory, so sync that first.
            return member_.catch_up() ? nullptr : throw fleet::no_quorum();
        }
        fleet::Claim claim = member_.claims().name(collection, name);
        auto reservation = std::make_shared<ScopeGuard>(std::move(claim.release));
        if (claim.holder || member_.roster.is_named_elsewhere(collection, name, member_.mark)) {
            throw invalid(
                "name", Problem::Conflict,
                fmt::format("A {} named '{}' exists already. Choose another name.",
                            collection == fleet::Collection::Templates ? "template" : "screen", name));
        }
        return reservation;
    }

    void refuse_if_draining() const override {
        if (fleet::is_draining(service_.context.settings)) {
            throw Error(Code::NoCapacity,
                        fmt::format("The host '{}' is draining, and no other host can make this screen.",
                                    member_.name))
                .retry_after(60s);
        }
    }

    Reply list_screens(const Call& call, screens::ScreenFilter filter) override {
        const bool deleted = filter.state == store::State::Deleted;
        return list(call, {deleted ? fleet::Collection::DeletedScreens : fleet::Collection::Screens, filter});
    }

    Reply list_templates(const Call& call) override {
        screens::ScreenFilter filter;
        filter.limit = page_limit(call);
        return list(call, {fleet::Collection::Templates, filter});
    }

    std::vector<std::string> find_screens(const screens::Scope& scope,
                                          const std::optional<std::string>& name) override {
        fleet::Query query;
        query.filter.limit = 2;
        query.name = name;
        if (member_.roster.list(scope, query).items.empty()) {
            member_.catch_up();
        }
        std::vector<std::string> ids;
        for (const Json& screen : member_.roster.list(scope, query).items) {
            ids.push_back(screen["id"].as_string());
        }
        return ids;
    }

    Quota quota(fleet::Collection collection) const override {
        Quota quota{member_.roster.count(collection)};
        for (const fleet::Peer& peer : member_.roster.hosts()) {
            if (collection == fleet::Collection::Templates) {
                quota.cap += screens::Saves::max_templates;
            } else {
                quota.cap += peer.is_live() ? peer.load["max_screens"].as_int()
                                            : service_.context.settings.max_screens;
            }
        }
        return quota;
    }

    Hosts hosts() override {
        const bool quorum = member_.catch_up();
        return {member_.roster.hosts(), member_.name, quorum};
    }

private:
    std::optional<fleet::Peer> other_owner(const std::string& id, const Request& request) {
        if (id.empty() || was_forwarded(request) ||
            service_.registry.find(screens::Scope::whole_server(), id)) {
            return std::nullopt;
        }
        std::optional<fleet::Peer> owner = member_.roster.owner_of(id);
        // The id may come from a host that has only just joined.
        if (!owner && mark_of(id) != member_.mark && member_.catch_up()) {
            owner = member_.roster.owner_of(id);
        }
        return owner && owner->mark != member_.mark ? owner : std::nullopt;
    }

    Forwarding forwarding(const RawCall& call) const {
        return {member_, service_.context.settings, call.request, call.body, call.source, call.memory};
    }

    Reply list(const Call& call, fleet::Query query) {
        // A cursor is a time of 17 digits, a hyphen and an id.
        query.after = call.query["after"].text();
        if (query.after && query.after->find('-') != 17) {
            throw not_a_cursor(call.query["after"]);
        }
        member_.catch_up();
        return page_reply(member_.roster.list(call.pass.scope(), query), std::identity(), fleet::cursor_of);
    }

    screens::Service& service_;
    fleet::Member& member_;
};

}  // namespace

std::unique_ptr<Cluster> make_fleet_cluster(screens::Service& service, fleet::Member& member) {
    return std::make_unique<FleetCluster>(service, member);
}

}  // namespace screenhost::api
