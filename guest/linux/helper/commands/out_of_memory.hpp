#pragma once

namespace screenhost::guest {

/// Makes the kernel spare the small services without which the desktop ends, when memory runs out. systemd
/// marks a user's services to be killed before anything else of theirs.
void spare_session_services();

}  // namespace screenhost::guest
