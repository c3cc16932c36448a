#pragma once

namespace screenhost::guest {

/// Makes the kernel spare the small services that the desktop cannot live without, when memory runs out. By
/// default, systemd marks a user's services to be killed before the user's other processes.
void spare_session_services();

}  // namespace screenhost::guest
