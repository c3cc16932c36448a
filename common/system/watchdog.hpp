#pragma once

#include "common/budget.hpp"
#include "common/system/fd.hpp"

// QEMU queues whatever it cannot send, so its memory grows without limit while this process is frozen, as by
// SIGSTOP. A small watchdog process holds a copy of each such socket, and shuts it down if we stop reading.
namespace screenhost {

/// Starts the watchdog process, which ends with this process. The program must have no other thread yet.
void start_watchdog();

/// Registers a socket with the watchdog, which shuts it down if it has unread data and renew() has not been
/// called for 1.5 s. Does nothing unless start_watchdog() was called. Only one thread may use a lease.
class SocketLease {
public:
    explicit SocketLease(int socket);

    /// Tells the watchdog that the socket is still being read. It is cheap enough to call at every read.
    void renew();

private:
    Fd heartbeats_;
    Budget next_heartbeat_{0s};
};

}  // namespace screenhost
