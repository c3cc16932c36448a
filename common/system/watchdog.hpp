#pragma once

#include "common/budget.hpp"
#include "common/system/fd.hpp"

// A peer that queues what it cannot send, as QEMU does, grows without limit while this process is frozen, as
// by SIGSTOP. Only another process can end such a connection, so a small watchdog process holds a copy of
// each socket.
namespace screenhost {

/// Starts the watchdog process, which ends with this process. The program must have no other thread yet.
void start_watchdog();

/// Has the watchdog shut a socket down if bytes wait in the socket and the lease is not renewed for 1.5
/// seconds. A lease does nothing in a program that has started no watchdog. Only one thread may use a lease.
class SocketLease {
public:
    explicit SocketLease(int socket);

    /// Call this whenever the socket is served. The call is cheap.
    void renew();

private:
    Fd heartbeats_;
    Budget next_heartbeat_{0s};
};

}  // namespace screenhost
