#pragma once

#include <deque>

#include "display/mirror.hpp"
#include "machine/display/dbus_peer.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// One connection to QEMU's D-Bus display, which paints a mirror. For one thread.
///
/// There must never be two for a VM: QEMU 7.2 gives them one name, frees the older, and uses it again
/// when its socket closes.
class DisplayListener {
public:
    /// Returns once the mirror has the whole picture. Throws SCREEN_UNAVAILABLE. A write to the eventfd
    /// `wake` ends a wait.
    DisplayListener(qmp::Session& session, display::Mirror& mirror, const Fd& wake, const Budget& budget);

    /// Does the next bit of work, or waits for some. False if the mirror is out of date, and only a new
    /// connection can mend it. Throws SCREEN_UNAVAILABLE after a break.
    bool follow(const Budget& budget);

    /// Returns the count that `echoes` reaches once all that QEMU has queued so far is painted.
    std::uint64_t ping();
    std::uint64_t echoes() const { return echoes_; }
    /// How much has been painted, in whole pictures.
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
    /// Of the last whole picture.
    std::optional<Size> size_;
    /// As the console last announced it. A side is zero until it has changed.
    Size console_size_;
    /// The time that is left for a whole picture, while only that can make the mirror right.
    std::optional<Budget> picture_due_;
    /// The time that is left for the reply to each ping, oldest first.
    std::deque<Budget> echoes_due_;
    std::uint64_t echoes_ = 0;
    double painted_ = 0;
    Budget next_ping_{0s};

    const Fd& wake_;
    DbusPeer control_{[this](sd_bus_message* message) { on_control(message); }};
    DbusPeer listener_{[this](sd_bus_message* message) { on_listener(message); }};
    /// Kept until QEMU has accepted it.
    Fd listener_end_ = listener_.take_far_end();
};

}  // namespace screenhost::machine
