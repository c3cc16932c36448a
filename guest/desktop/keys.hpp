#pragma once

#include <span>
#include <string_view>

#include "guest/desktop/protocol.hpp"

namespace screenhost::wire::desktop {

/// Describes a key that QEMU's keyboards have.
struct KeyInfo {
    Key key = 0;
    std::string_view qemu_name;
    /// The key has these meanings on a US layout, without and with Shift.
    Keysym plain = 0;
    Keysym shifted = 0;
};

/// The power and sleep keys are left out, since the guest's system acts on them whatever they mean.
std::span<const KeyInfo> all_keys();
/// Returns null for a key that all_keys() lacks.
const KeyInfo* find_key(Key key);
bool can_press(const Stroke& stroke);

/// Few keyboards have the spare keys, and browsers attach no meaning to their places. So a spare key can type
/// a character that the layout lacks without getting in a person's way.
std::span<const Key> spare_keys();
/// Returns the spare keys whose press and release Linux reads from a PS/2 keyboard.
std::span<const Key> spare_ps2_keys();

}  // namespace screenhost::wire::desktop
