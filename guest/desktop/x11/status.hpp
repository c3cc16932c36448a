#pragma once

#include "guest/desktop/x11/input/arrivals.hpp"
#include "guest/desktop/x11/input/devices.hpp"
#include "guest/desktop/x11/loop.hpp"
#include "guest/wire/readiness.hpp"

namespace screenhost::guest::x11 {

/// Keeps the host informed of the desktop's size, devices and pointer.
class StatusWatch {
public:
    StatusWatch(Connection& x, Loop& loop, Server& server, const ArrivalWatch& arrivals);

    /// Sends the cursor image and the status to the host. Called whenever the host connects.
    void push_all();
    const Devices& devices() const { return devices_; }
    Point locate_pointer() const;
    wire::DesktopParts describe();

private:
    void handle(const xcb_generic_event_t& event);
    void beat();
    void push_status();
    void push_cursor();

    Connection& x_;
    Loop& loop_;
    Server& server_;
    const ArrivalWatch& arrivals_;
    std::uint8_t input_opcode_;
    std::uint8_t cursor_event_ = 0;
    Devices devices_;
    Size size_;
    bool cursor_due_ = false;
};

}  // namespace screenhost::guest::x11
