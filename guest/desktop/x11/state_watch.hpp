#pragma once

#include "guest/desktop/x11/status.hpp"
#include "guest/desktop/x11/window_manager_watch.hpp"

namespace screenhost::guest::x11 {

/// Keeps the host informed of the wire::DesktopState.
class StateWatch {
public:
    StateWatch(Connection& x, Loop& loop, Server& server, const StatusWatch& status);

    /// For a new session.
    void push();

private:
    wire::DesktopState state() const;
    void push_if_changed();
    void beat();

    Connection& x_;
    Loop& loop_;
    Server& server_;
    const StatusWatch& status_;
    WindowManagerWatch window_manager_;
    wire::DesktopState known_;
    wire::DesktopState pushed_;
};

}  // namespace screenhost::guest::x11
