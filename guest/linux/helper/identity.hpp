#pragma once

#include "guest/core/server.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// Answers TakeIdentity and TakeAddress with system calls alone, since starting a program would take longer.
void answer_identity_requests(Server& server, SessionFinder& sessions);

}  // namespace screenhost::guest
