#pragma once

#include "guest/core/server.hpp"
#include "guest/desktop/x11/loop.hpp"
#include "guest/wire/window_list.hpp"

namespace screenhost::guest::x11 {

/// Lists the windows, and tells the host when that list may have changed, so that it can reuse the list.
class WindowChanges {
public:
    WindowChanges(Connection& x, Loop& loop, Server& server);

    std::vector<wire::Window> list();
    void push();

private:
    bool changes_list(const xcb_generic_event_t& event);

    Connection& x_;
    Server& server_;
    bool host_has_list_ = false;
};

}  // namespace screenhost::guest::x11
