#pragma once

#include <deque>

#include "display/mirror.hpp"
#include "machine/display/dbus_peer.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// One connection to QEMU's D-Bus display, whose updates it paints into a mirror. Only one thread may use it.
///
/// A VM must never have two listeners: QEMU 7.2 gives both the same name, frees the older one, and then uses
/// the freed listener when its socket closes.
class DisplayListener {
public:
    /// Returns once the mirror has the whole picture. Throws SCREEN_UNAVAILABLE. A write to the eventfd
    /// `wake` ends a wait.
    DisplayListener(qmp::Session& session, display::Mirror& mirror, const Fd& wake, const Budget& budget);

    /// Does the next bit of work, or waits for some. Returns false if the mirror is so out of date that only
    /// a new connection can mend it. Throws SCREEN_UNAVAILABLE if the connection breaks.
    bool follow(const Budget& budget);

    /// Returns the count that pongs() will reach once every update that QEMU has queued so far is painted.
    std::uint64_t ping();
    std::uint64_t pongs() const { return pongs_; }
    /// Returns the area that has been painted so far, measured in whole pictures.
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
    /// This is the size of the last whole picture.
    std::optional<Size> size_;
    /// The console last announced this size. Each side is zero until it first changes.
    Size console_size_;
    /// While the two sizes disagree, this is the time that QEMU has left to send a whole picture.
    std::optional<Budget> picture_due_;
    /// Each unanswered ping has an entry with the time left for its reply, oldest first.
    std::deque<Budget> pongs_due_;
    std::uint64_t pongs_ = 0;
    double painted_ = 0;
    Budget next_ping_{0s};

    const Fd& wake_;
    DbusPeer control_{[this](sd_bus_message* message) { on_control(message); }};
    DbusPeer listener_{[this](sd_bus_message* message) { on_listener(message); }};
    /// This end of the listener's socket is kept until QEMU has accepted it.
    Fd listener_end_ = listener_.take_far_end();
};

}  // namespace screenhost::machine
