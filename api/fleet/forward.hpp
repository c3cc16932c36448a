#pragma once

#include "api/message.hpp"
#include "fleet/member.hpp"

namespace screenhost::api {

/// A call that is for another host. That host checks it again, and is the one to order and record it.
struct Forwarding {
    fleet::Member& member;
    const screens::Settings& settings;
    const Request& request;
    std::string_view body;
    /// In place of `body`, for an upload.
    const BodySource& source;
    screens::MemoryBudget::Share& memory;

    /// Sends it once. Throws SCREEN_UNAVAILABLE if it cannot have had an effect, and else OUTCOME_UNKNOWN.
    Reply to(const fleet::Peer& peer) const;
};

/// Whether another host has chosen this one for it.
bool was_forwarded(const Request& request);

}  // namespace screenhost::api
