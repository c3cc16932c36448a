#pragma once

#include "guest/desktop/x11/status.hpp"
#include "guest/desktop/x11/windows/window_manager_watch.hpp"

namespace screenhost::guest::x11 {

/// Keeps the host informed of the wire::DesktopState.
class StateWatch {
public:
    StateWatch(Connection& x, Loop& loop, Server& server, const StatusWatch& status);

    /// Sends the current state to the host. Called whenever the host connects.
    void push();

private:
    void beat();

    Loop& loop_;
    Server& server_;
    const StatusWatch& status_;
    WindowManagerWatch window_manager_;
    wire::DesktopState state_;
};

}  // namespace screenhost::guest::x11
