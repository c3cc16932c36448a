#pragma once

namespace screenhost::guest {

/// Lowers the OOM scores of the X server and of the small services that the desktop depends on. By default,
/// systemd marks a user's services to be killed before the user's other processes.
void spare_session_services();

}  // namespace screenhost::guest
