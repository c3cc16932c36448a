#pragma once

#include <span>
#include <string_view>

#include "guest/desktop/protocol.hpp"

namespace screenhost::wire::desktop {

/// Describes one key of QEMU's virtual keyboards.
struct KeyInfo {
    Key key = 0;
    std::string_view qemu_name;
    /// The keysyms that the key produces on a US layout, without and with Shift.
    Keysym plain = 0;
    Keysym shifted = 0;
};

/// Returns every usable key. The power and sleep keys are left out, since the guest's OS acts on them however
/// they are mapped.
std::span<const KeyInfo> all_keys();
/// Returns null for a key that all_keys() lacks.
const KeyInfo* find_key(Key key);
bool can_press(const Stroke& stroke);

/// Returns the keys that can be remapped to type characters that the layout lacks. Few keyboards have them,
/// and browsers ignore their key codes, so remapping them does not get in a person's way.
std::span<const Key> spare_keys();
/// Returns the spare keys that also work on a PS/2 keyboard, meaning that Linux sees both press and release.
std::span<const Key> spare_ps2_keys();

}  // namespace screenhost::wire::desktop
