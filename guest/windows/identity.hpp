#pragma once

#include "guest/core/server.hpp"

namespace screenhost::guest {

/// Answers TakeIdentity and TakeAddress. The random seed is not used, since Windows reseeds itself when the
/// VM's generation id changes.
void answer_identity_requests(Server& server);

}  // namespace screenhost::guest
