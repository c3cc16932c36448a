#pragma once

#include <array>

#include "guest/desktop/key_plan.hpp"
#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// All the keysyms of one keyboard key: `width` shift levels for each XKB group (layout).
struct KeySymbols {
    std::array<std::uint8_t, 4> types{};
    std::uint8_t group_info = 0;
    std::uint8_t width = 0;
    std::vector<Keysym> keysyms;
};

using KeyChanges = std::map<Key, KeySymbols>;

/// Holds a copy of a keyboard's XKB map.
class KeyMap {
public:
    KeyMap(Connection& x, std::uint16_t device);

    const KeySymbols& symbols(Key key) const { return keys_.at(key); }
    /// Returns what the keys mean in a group while the `locked` modifiers are on. The `excluded` keys are
    /// left out.
    Layout layout(int group, std::uint8_t locked, std::span<const Key> excluded) const;
    /// Builds a key definition with four keysyms, the same in every group: plain, Shift, AltGr, Shift+AltGr.
    KeySymbols four_levels(const std::array<Keysym, 4>& keysyms) const;

    /// Changes the keys on every keyboard. It uses one request, since each request makes all applications
    /// reload the map.
    void change(Connection& x, const KeyChanges& changes);

private:
    struct Type {
        std::uint8_t mask = 0;
        std::uint8_t levels = 0;
        std::map<std::uint8_t, std::uint8_t> level_by_modifiers;
    };

    Keysym meaning(Key key, int group, std::uint8_t modifiers) const;

    std::uint8_t min_keycode_ = 0;
    std::uint8_t max_keycode_ = 0;
    std::vector<Type> types_;
    KeyChanges keys_;
};

}  // namespace screenhost::guest::x11
