#include "api/fleet/placement.hpp"

#include "common/chores.hpp"

namespace screenhost::api {
namespace {

constexpr std::size_t max_hosts_tried = 4;

bool means_full(const Json& code) {
    return code == name_of(Code::NoCapacity) || code == name_of(Code::QuotaExceeded);
}

bool is_full(const Reply& reply) {
    return (reply.status == 409 || reply.status == 402) &&
           means_full((reply.json.is_null() ? Json::parse(reply.body) : reply.json)["error"]["code"]);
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

/// Creates on this host, unless another host has claimed the Idempotency-Key. The retry then goes there.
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
            // Report an unknown outcome, since the first attempt may have created the screen on that host.
            throw error.midway();
        }
    }
    try {
        return here();
    } catch (const Error& error) {
        // Release the Idempotency-Key so that another host can try. Keep a claim that an earlier call made,
        // since that call may have created a screen.
        if (!claim.holder && !error.may_have_applied()) {
            best_effort("release a create's idempotency key", claim.release);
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
    // With no candidate hosts, or if the call was forwarded to us, try here. A failure then gives the reason.
    return create_once(call, key_id, here);
}

}  // namespace screenhost::api
