#pragma once

#include <span>

#include "qmp/monitor.hpp"

namespace screenhost::qmp {

/// An absolute axis runs from 0 to this value.
constexpr int axis_max = 32767;

struct InputEvent {
    enum class Kind { Key, Button, Absolute };

    Kind kind = Kind::Key;
    /// QEMU's name of the key, button or axis.
    std::string_view name;
    /// For a key or button, 1 is down and 0 is up.
    int value = 0;
};

/// The guest gets the events as one report. The call succeeds even if the guest had no room for them.
void send_input(Session& session, std::span<const InputEvent> events, const Budget& budget);

enum class PointerDevice { Tablet, Mouse };

/// Chooses the device that gets buttons and wheels from now on.
void select_pointer(Session& session, PointerDevice device, const Budget& budget);

/// Puts a copy of `file` into QEMU's descriptor set `set`, and returns the name by which QEMU
/// opens it. libvirt counts its own sets up from 0.
std::string add_fd(Session& session, int set, const Fd& file, const Budget& budget);
/// Closes the descriptors of a set. A set that does not exist is no error.
void remove_fds(Session& session, int set, const Budget& budget);

/// Writes the display to `filename` as a PPM.
void screendump(Session& session, const std::string& filename, const Budget& budget);
/// Sends most of a screendump command ahead of time, as Session::prepare() describes.
void prepare_screendump(Session& session, const std::string& filename, const Budget& budget);

/// Makes `socket` the connection to QEMU's D-Bus display, replacing any earlier connection.
void add_display_client(Session& session, const Fd& socket, const Budget& budget);

/// Presses the VM's power button.
void system_powerdown(Session& session, const Budget& budget);

}  // namespace screenhost::qmp
