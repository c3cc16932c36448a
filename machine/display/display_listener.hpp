#pragma once

#include <deque>

#include "display/mirror.hpp"
#include "machine/display/dbus_peer.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// A connection to QEMU's D-Bus display that paints the updates into a mirror. Only one thread may use it.
///
/// A VM must never have two listeners: QEMU 7.2 gives both the same name, frees the older one, and then uses
/// the freed listener when its socket closes.
class DisplayListener {
public:
    /// Connects, and returns once the mirror has the whole picture. Throws SCREEN_UNAVAILABLE. Writing to the
    /// eventfd `wake` interrupts a wait in follow().
    DisplayListener(qmp::Session& session, display::Mirror& mirror, const Fd& wake, const Budget& budget);

    /// Handles the next message from QEMU, or waits for one. Returns false if the mirror is so out of date
    /// that the caller must reconnect. Throws SCREEN_UNAVAILABLE if the connection breaks.
    bool follow(const Budget& budget);

    /// Pings QEMU. Once pongs() reaches the returned value, all updates queued before the ping are painted.
    std::uint64_t ping();
    std::uint64_t pongs() const { return pongs_; }
    /// Returns the total area painted so far, where 1.0 is the area of the whole display.
    double painted() const { return painted_; }

private:
    void step(const Budget& budget);
    void register_listener();
    void on_control(sd_bus_message* message);
    void on_listener(sd_bus_message* message);
    void take_properties(sd_bus_message* message);
    void take_pixels(sd_bus_message* message, bool whole);
    void compare_sizes();

    display::Mirror& mirror_;
    /// The size of the last full picture from QEMU.
    std::optional<Size> size_;
    /// The size that QEMU's console last announced. Width and height are each zero until they first change.
    Size console_size_;
    /// The deadline for QEMU to send a full picture. Set while `size_` and `console_size_` disagree.
    std::optional<Budget> picture_due_;
    /// The reply deadline of each unanswered ping, oldest first.
    std::deque<Budget> pongs_due_;
    std::uint64_t pongs_ = 0;
    double painted_ = 0;
    Budget next_ping_{0s};

    const Fd& wake_;
    DbusPeer control_{[this](sd_bus_message* message) { on_control(message); }};
    DbusPeer listener_{[this](sd_bus_message* message) { on_listener(message); }};
    /// QEMU's end of the listener's socket. We close our copy once QEMU has accepted it.
    Fd listener_end_ = listener_.take_far_end();
};

}  // namespace screenhost::machine
