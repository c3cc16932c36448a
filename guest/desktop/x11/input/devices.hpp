#pragma once

#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// One of a device's axes, and how far a notch moves it.
struct WheelAxis {
    std::uint16_t device = 0;
    std::uint16_t number = 0;
    std::int32_t notch = 0;
};

/// X's numbers for QEMU's devices; zero for one that it is not reading.
struct Devices {
    std::uint16_t keyboard = 0;
    std::uint16_t tablet = 0;
    /// The tablet's if its driver makes one up, as libinput does, and else the PS/2 mouse's.
    WheelAxis side_wheel;
    bool keyboard_is_ps2 = false;
};

Devices find_devices(Connection& x);

/// Reports a turn of no length on a device's wheels.
///
/// X gives applications a wheel's running total. GTK and Chromium forget it whenever the pointer enters
/// their window or the device changes, and then spend the next notch on learning it again.
void announce_wheel_position(Connection& x, std::uint16_t device);

/// Turns it by one notch, which applications cannot tell from the device's own.
void turn_wheel(Connection& x, const WheelAxis& wheel, bool forwards);

}  // namespace screenhost::guest::x11
