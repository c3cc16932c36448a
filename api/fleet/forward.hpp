#pragma once

#include "api/message.hpp"
#include "fleet/member.hpp"

namespace screenhost::api {

/// Marks a request that another host has passed on, so that it is not passed on again.
inline constexpr const char* forwarded_header = "screenhost-forwarded";

/// A call to forward to another host. That host authenticates it again, queues it and records it in history.
struct Forwarding {
    fleet::Member& member;
    const screens::Settings& settings;
    const Request& request;
    std::string_view body;
    /// An upload's body comes from here instead of from `body`.
    const BodySource& source;
    screens::MemoryBudget::Share& memory;

    /// Sends the call once. A failure throws SCREEN_UNAVAILABLE if the call cannot have had an effect, and
    /// OUTCOME_UNKNOWN otherwise.
    Reply to(const fleet::Peer& peer) const;
};

/// Returns true if the request came through another host of the fleet.
bool was_forwarded(const Request& request);

/// Returns a connection of the caller's own to another host. It keeps `seat` for as long as it lasts.
std::shared_ptr<Duplex> connect_raw(fleet::Member& member, const fleet::Peer& peer, screens::Gate::Seat seat);

}  // namespace screenhost::api
