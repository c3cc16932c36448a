#pragma once

#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// A device's scroll axis, and the distance along it that equals one notch of the wheel.
struct WheelAxis {
    std::uint16_t device = 0;
    std::uint16_t number = 0;
    std::int32_t notch = 0;
};

/// Holds X's ids for QEMU's devices. An id is zero while X is not reading the device.
struct Devices {
    std::uint16_t keyboard = 0;
    std::uint16_t tablet = 0;
    /// The horizontal scroll axis. It is the tablet's if the driver emulates one there, as libinput does, and
    /// otherwise the PS/2 mouse's.
    WheelAxis side_wheel;
    bool keyboard_is_ps2 = false;
};

Devices find_devices(Connection& x);

/// Sends a scroll of zero distance, so that applications do not ignore the next real notch.
///
/// X reports a wheel's cumulative position, not its movement. GTK and Chromium forget that position whenever
/// the pointer enters their window or the device changes, and use the next scroll event only to relearn it.
void announce_wheel_position(Connection& x, std::uint16_t device);

/// Turns the wheel by one notch. Applications cannot tell this notch from a real one.
void turn_wheel(Connection& x, const WheelAxis& wheel, bool forwards);

}  // namespace screenhost::guest::x11
