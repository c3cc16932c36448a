#include "api/fleet/placement.hpp"

#include <spdlog/fmt/fmt.h>

#include "common/scope_guard.hpp"
#include "fleet/load.hpp"

namespace screenhost::api {
namespace {

constexpr std::size_t max_hosts_tried = 4;

bool means_full(const Json& code) {
    return code == name_of(Code::NoCapacity) || code == name_of(Code::QuotaExceeded);
}

bool is_full(const Reply& reply) {
    return (reply.status == 409 || reply.status == 402) &&
           means_full(Json::parse(reply.body)["error"]["code"]);
}

bool is_out_of_reach(const Error& error) {
    return error.code() == Code::ScreenUnavailable && error.details().contains("host");
}

std::vector<fleet::Peer> places_for(const Forwarding& call, const Json& body) {
    const fleet::Roster& roster = call.member.roster;
    if (const Json id = body["template_id"]; id.is_string()) {
        const std::optional<fleet::Peer> owner = roster.owner_of(id.as_string());
        return owner ? std::vector{*owner} : std::vector<fleet::Peer>();
    }
    return roster.places_for(body["image"].is_string() ? body["image"].as_string()
                                                       : call.settings.default_image);
}

/// The host that first has the key keeps it, and answers each repeat from its own records.
Reply create_once(const Forwarding& call, const std::string& key_id, const std::function<Reply()>& here) {
    if (key_id.empty()) {
        return here();
    }
    const fleet::Claim claim = call.member.claims().create(key_id);
    if (claim.holder.value_or(call.member.name) != call.member.name) {
        const std::optional<fleet::Peer> holder = call.member.roster.host_named(*claim.holder);
        if (!holder) {
            throw Error(Code::OutcomeUnknown,
                        "The first call with this Idempotency-Key went to a host that has left the fleet.");
        }
        try {
            return call.to(*holder);
        } catch (const Error& error) {
            // The first call may have made the screen there.
            throw error.midway();
        }
    }
    try {
        return here();
    } catch (const Error& error) {
        // Another host may have room. A claim that was there before may stand for a screen.
        if (!claim.holder && !error.may_have_applied()) {
            const ScopeGuard release(claim.release);
        }
        throw;
    }
}

}  // namespace

Reply place_create(const Forwarding& call, const Json& body, const std::string& key_id,
                   const std::function<Reply()>& here) {
    if (!call.member.has_quorum()) {
        throw fleet::no_quorum();
    }
    std::vector<fleet::Peer> places =
        was_forwarded(call.request) ? std::vector<fleet::Peer>() : places_for(call, body);
    places.resize(std::min(places.size(), max_hosts_tried));
    for (const fleet::Peer& place : places) {
        const bool last = &place == &places.back();
        try {
            Reply reply = place.name == call.member.name ? create_once(call, key_id, here) : call.to(place);
            if (last || !is_full(reply)) {
                return reply;
            }
        } catch (const Error& error) {
            if (last || error.may_have_applied() ||
                !(means_full(name_of(error.code())) || is_out_of_reach(error))) {
                throw;
            }
        }
    }
    // If no host suits it, this one says why.
    return create_once(call, key_id, here);
}

std::shared_ptr<void> reserve_name(const Call& call, fleet::Collection collection, const std::string& name) {
    if (call.fleet == nullptr) {
        return nullptr;
    }
    if (name.empty()) {
        return call.fleet->catch_up() ? nullptr : throw fleet::no_quorum();
    }
    fleet::Claim claim = call.fleet->claims().name(collection, name);
    auto held = std::make_shared<ScopeGuard>(std::move(claim.release));
    if (claim.holder || call.fleet->roster.is_named_elsewhere(collection, name, call.fleet->mark)) {
        throw invalid("name", Problem::Conflict,
                      fmt::format("A {} named '{}' exists already. Choose another name.",
                                  collection == fleet::Collection::Templates ? "template" : "screen", name));
    }
    return held;
}

std::shared_ptr<void> reserve_screen(const Call& call, const std::string& name) {
    if (call.fleet != nullptr && fleet::is_draining(call.service.context.settings)) {
        throw Error(Code::NoCapacity,
                    fmt::format("The host '{}' is draining, and no other host can make this screen.",
                                call.fleet->name))
            .retry_after(60s);
    }
    return reserve_name(call, fleet::Collection::Screens, name);
}

}  // namespace screenhost::api
