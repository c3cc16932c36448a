#pragma once

#include "machine/input/key_planner.hpp"

namespace screenhost::machine {

/// Turns a person's keys into the guest's. The two keyboards may have different layouts, so a character
/// gets the Shift and AltGr that it needs in the guest, whichever the person is holding.
///
/// The returned moves may include some that change nothing.
class LiveKeys {
public:
    /// Returns nothing if the guest's layout has no such key.
    std::optional<std::vector<KeyMove>> press(qmp::Keysym keysym, const DesktopLink::KnownKeyboard& keyboard);
    std::vector<KeyMove> release(qmp::Keysym keysym);
    /// Returns the moves after which the guest holds the same modifiers as the person.
    std::vector<KeyMove> restore_modifiers() { return set_modifiers(held_modifiers()); }
    /// Returns whether the key, if pressed now, would type a character.
    bool types_text(qmp::Keysym keysym) const;

private:
    bool in_shortcut() const;
    std::vector<Key> held_modifiers() const;
    std::vector<KeyMove> set_modifiers(std::vector<Key> wanted);

    std::map<qmp::Keysym, Key> down_;
    /// These modifier keys are down in the guest.
    std::vector<Key> modifiers_;
};

}  // namespace screenhost::machine
