#pragma once

#include <span>

#include "qmp/monitor.hpp"

namespace screenhost::qmp {

/// The largest value on an absolute axis.
constexpr int axis_max = 32767;

/// One event for a keyboard or pointer.
struct InputEvent {
    enum class Kind { Key, Button, Absolute };

    Kind kind = Kind::Key;
    /// QEMU's name of the key, button or axis.
    std::string_view name;
    /// For a key or button, 1 is down and 0 is up.
    int value = 0;
};

/// The guest gets the events as one report. Success does not mean that it had room for them.
void send_input(Session& session, std::span<const InputEvent> events, const Budget& budget);

enum class PointerDevice { Tablet, Mouse };

/// Chooses the device that gets buttons and wheels from now on.
void select_pointer(Session& session, PointerDevice device, const Budget& budget);

/// Puts a copy of `file` into QEMU's descriptor set `set`, and returns the name by which QEMU
/// opens it. libvirt counts its own sets up from 0.
std::string add_fd(Session& session, int set, const Fd& file, const Budget& budget);
/// Closes the descriptors of a set, if there is one.
void remove_fds(Session& session, int set, const Budget& budget);

/// Writes the display to `filename` as a PPM.
void screendump(Session& session, const std::string& filename, const Budget& budget);
/// See Session::prepare.
void prepare_screendump(Session& session, const std::string& filename, const Budget& budget);

/// Makes `socket` the connection to QEMU's D-Bus display, in place of the one before it.
void add_display_client(Session& session, const Fd& socket, const Budget& budget);

/// Presses the power button.
void system_powerdown(Session& session, const Budget& budget);

}  // namespace screenhost::qmp
