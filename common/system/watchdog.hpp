#pragma once

#include "common/budget.hpp"
#include "common/system/fd.hpp"

// A peer that queues what it cannot send grows without limit while this process is frozen, as by SIGSTOP.
// Only another process can end such a connection, so a small one holds a copy of each socket.
namespace screenhost {

/// Starts that process, which ends with this one. For a program that has no other thread yet.
void start_watchdog();

/// Has the watchdog shut a socket down if bytes wait in it and the lease is not renewed for a second and a
/// half. It does nothing in a program that has started no watchdog. For one thread.
class SocketLease {
public:
    explicit SocketLease(int socket);

    /// To be called whenever the socket is served. It is cheap.
    void renew();

private:
    Fd heartbeats_;
    Budget next_heartbeat_{0s};
};

}  // namespace screenhost
