#pragma once

#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// Names one axis of a device, and how far a notch moves the axis.
struct WheelAxis {
    std::uint16_t device = 0;
    std::uint16_t number = 0;
    std::int32_t notch = 0;
};

/// Holds X's ids for QEMU's devices. An id is zero while X is not reading the device.
struct Devices {
    std::uint16_t keyboard = 0;
    std::uint16_t tablet = 0;
    /// The horizontal wheel is the tablet's if the tablet's driver invents one, as libinput does. Otherwise
    /// it is the PS/2 mouse's.
    WheelAxis side_wheel;
    bool keyboard_is_ps2 = false;
};

Devices find_devices(Connection& x);

/// Reports a turn of zero length on a device's wheels.
///
/// X gives applications a wheel's running total. GTK and Chromium forget the total whenever the pointer
/// enters their window or the device changes, and then use up the next notch to learn the total again.
void announce_wheel_position(Connection& x, std::uint16_t device);

/// Turns the wheel by one notch. Applications cannot tell this notch from a real one.
void turn_wheel(Connection& x, const WheelAxis& wheel, bool forwards);

}  // namespace screenhost::guest::x11
