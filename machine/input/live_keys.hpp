#pragma once

#include <xkbcommon/xkbcommon-keysyms.h>

#include "machine/input/key_planner.hpp"

namespace screenhost::machine {

/// Translates a person's key presses for the guest's keyboard. The layouts may differ, so each character is
/// sent with the Shift and AltGr that the guest needs for it, whichever ones the person is holding.
///
/// The returned events may include redundant ones, such as a press of a key that is already down.
class LiveKeys {
public:
    /// Returns nothing if the guest's layout has no such key.
    std::optional<std::vector<KeyMove>> press(qmp::Keysym keysym,
                                              const DesktopLink::KnownKeyboard& keyboard) {
        if (only_chooses_characters(keysym)) {
            return std::vector<KeyMove>();
        }
        keysym = portable(keysym);
        const qmp::Keysym name = held_name(keysym);
        const bool text = types_text(keysym);
        // A person's Caps Lock must not turn Ctrl+C into Ctrl+Shift+C.
        const wire::desktop::Wanted wanted{text ? keysym : name, qmp::character_of(keysym)};
        const std::vector<wire::desktop::Stroke> found =
            assign_keys({&wanted, 1},
                        text && keyboard.caps_lock ? under_caps_lock(keyboard.layout) : keyboard.layout, {})
                .strokes;
        if (found.empty()) {
            return std::nullopt;
        }
        const wire::desktop::Stroke& stroke = found.front();
        if (is_modifier(name)) {
            down_[name] = stroke.key;
            return restore_modifiers();
        }

        // Release a held key that clashes: the same key for another keysym, or another key for this keysym.
        // If the same key and keysym are already down, the guest auto-repeats by itself.
        std::vector<KeyMove> moves;
        std::erase_if(down_, [&](const auto& held) {
            const bool in_the_way = (held.first == name) != (held.second == stroke.key);
            if (in_the_way) {
                moves.push_back({held.second, false});
            }
            return in_the_way;
        });
        std::vector<Key> modifiers = text ? std::vector<Key>() : held_modifiers();
        modifiers.insert(modifiers.end(), {stroke.alt_gr, stroke.shift});
        std::ranges::copy(set_modifiers(std::move(modifiers)), std::back_inserter(moves));
        moves.push_back({stroke.key, true});
        down_[name] = stroke.key;
        return moves;
    }

    std::vector<KeyMove> release(qmp::Keysym keysym) {
        const auto held = down_.extract(held_name(portable(keysym)));
        std::vector<KeyMove> moves = restore_modifiers();
        if (held) {
            moves.insert(moves.begin(), {held.mapped(), false});
        }
        return moves;
    }

    /// Returns the key events that make the guest's modifiers match those that the person is holding.
    std::vector<KeyMove> restore_modifiers() { return set_modifiers(held_modifiers()); }

    /// Returns whether the key, if pressed now, would type a character.
    bool types_text(qmp::Keysym keysym) const {
        return qmp::character_of(keysym) > U' ' && keysym != XKB_KEY_Delete && !in_shortcut();
    }

private:
    /// Whether the key only changes the keysyms of later keys, as Caps Lock does. Such keys are not sent.
    static bool only_chooses_characters(qmp::Keysym key) {
        return key == XKB_KEY_Caps_Lock || key == XKB_KEY_Shift_Lock || key == XKB_KEY_Num_Lock ||
               key == XKB_KEY_Mode_switch || key == XKB_KEY_ISO_Level3_Shift ||
               key == XKB_KEY_ISO_Level5_Shift;
    }

    /// Maps keypad keys to plain characters, since the guest has its own Num Lock state. Also maps right Alt
    /// to left Alt, since many layouts make it AltGr.
    static qmp::Keysym portable(qmp::Keysym key) {
        if (key >= XKB_KEY_KP_Multiply && key <= XKB_KEY_KP_9) {
            return qmp::character_of(key);
        }
        return key == XKB_KEY_Alt_R ? XKB_KEY_Alt_L : key;
    }

    bool in_shortcut() const {
        return std::ranges::any_of(down_, [](const auto& held) { return starts_shortcut(held.first); });
    }

    std::vector<Key> held_modifiers() const {
        std::vector<Key> keys;
        for (const auto& [name, key] : down_) {
            if (is_modifier(name)) {
                keys.push_back(key);
            }
        }
        return keys;
    }

    std::vector<KeyMove> set_modifiers(std::vector<Key> wanted) {
        std::erase(wanted, 0);
        std::vector<KeyMove> moves;
        for (const Key key : std::exchange(modifiers_, wanted)) {
            if (std::ranges::count(wanted, key) == 0) {
                moves.push_back({key, false});
            }
        }
        for (const Key key : wanted) {
            moves.push_back({key, true});
        }
        return moves;
    }

    std::map<qmp::Keysym, Key> down_;
    /// The modifier keys that are down in the guest.
    std::vector<Key> modifiers_;
};

}  // namespace screenhost::machine
