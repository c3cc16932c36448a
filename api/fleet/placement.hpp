#pragma once

#include "api/fleet/forward.hpp"
#include "api/route.hpp"

namespace screenhost::api {

/// Has a create made on the host that suits it best, once for each idempotency key. `here` makes it on this
/// host. `key_id` is empty if there is no key.
Reply place_create(const Forwarding& call, const Json& body, const std::string& key_id,
                   const std::function<Reply()>& here);

/// To be held while a call gives this name to something. Throws if another host has it, or if there is no
/// quorum. With no name, it only checks for the quorum.
[[nodiscard]] std::shared_ptr<void> reserve_name(const Call& call, fleet::Collection collection,
                                                 const std::string& name);

/// The same for a new screen, which a draining host refuses.
[[nodiscard]] std::shared_ptr<void> reserve_screen(const Call& call, const std::string& name);

}  // namespace screenhost::api
