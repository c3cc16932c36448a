#include "guest/desktop/x11/input/key_map.hpp"

#include <algorithm>

#include <xkbcommon/xkbcommon-keysyms.h>

#include "guest/desktop/keys.hpp"
#include "guest/desktop/x11/input/xkb.hpp"

namespace screenhost::guest::x11 {
namespace {

constexpr std::uint8_t shift_mask = XCB_MOD_MASK_SHIFT;
constexpr std::uint8_t alt_gr_mask = XCB_MOD_MASK_5;

/// Returns the group that a key uses while the keyboard is in `group`. The key may have fewer groups than the
/// keyboard.
int group_of_key(std::uint8_t group_info, int group) {
    const int count = group_info & 0x0f;
    if (group < count) {
        return group;
    }
    if ((group_info & XCB_XKB_GROUPS_WRAP_REDIRECT_INTO_RANGE) != 0) {
        const int target = (group_info >> 4) & 0x03;
        return target < count ? target : 0;
    }
    return (group_info & XCB_XKB_GROUPS_WRAP_CLAMP_INTO_RANGE) != 0 ? count - 1 : group % count;
}

}  // namespace

KeyMap::KeyMap(Connection& x, std::uint16_t device) {
    constexpr std::uint16_t parts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS;
    const auto reply = x.need(xcb_xkb_get_map_reply, xcb_xkb_get_map(x.get(), device, parts, 0, 0, 0, 0, 0, 0,
                                                                     0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    min_keycode_ = reply->minKeyCode;
    max_keycode_ = reply->maxKeyCode;
    xcb_xkb_get_map_map_t map{};
    xcb_xkb_get_map_map_unpack(xcb_xkb_get_map_map(reply.get()), reply->nTypes, reply->nKeySyms, 0, 0, 0, 0,
                               0, 0, 0, reply->present, &map);
    for (auto each = xcb_xkb_get_map_map_types_rtrn_iterator(reply.get(), &map); each.rem > 0;
         xcb_xkb_key_type_next(&each)) {
        Type& type = types_.emplace_back(Type{each.data->mods_mask, each.data->numLevels});
        for (const auto& entry : std::span(xcb_xkb_key_type_map(each.data), each.data->nMapEntries)) {
            if (entry.active != 0) {
                type.level_by_modifiers.emplace(entry.mods_mask, entry.level);
            }
        }
    }
    auto key = static_cast<Key>(reply->firstKeySym - keycode_offset);
    for (auto each = xcb_xkb_get_map_map_syms_rtrn_iterator(reply.get(), &map); each.rem > 0;
         xcb_xkb_key_sym_map_next(&each)) {
        const xcb_keysym_t* keysyms = xcb_xkb_key_sym_map_syms(each.data);
        keys_[key++] = {std::to_array(each.data->kt_index),
                        each.data->groupInfo,
                        each.data->width,
                        {keysyms, keysyms + each.data->nSyms}};
    }
}

Keysym KeyMap::meaning(Key key, int group, std::uint8_t modifiers) const {
    const auto found = keys_.find(key);
    if (found == keys_.end() || found->second.keysyms.empty()) {
        return XKB_KEY_NoSymbol;
    }
    const KeySymbols& symbols = found->second;
    const int own_group = group_of_key(symbols.group_info, group);
    const Type& type = types_.at(symbols.types.at(own_group));
    const auto level = type.level_by_modifiers.find(modifiers & type.mask);
    return symbols.keysyms.at(own_group * symbols.width +
                              (level == type.level_by_modifiers.end() ? 0 : level->second));
}

Layout KeyMap::layout(int group, std::uint8_t locked, std::span<const Key> excluded) const {
    Layout layout;
    // The first stroke that is found for a keysym is kept, so the levels with the fewest modifiers go first.
    const auto add_level = [&](Key shift, Key alt_gr) {
        const std::uint8_t modifiers =
            locked | (shift != 0 ? shift_mask : 0) | (alt_gr != 0 ? alt_gr_mask : 0);
        for (const KeyInfo& info : all_keys()) {
            if (std::find(excluded.begin(), excluded.end(), info.key) == excluded.end()) {
                layout.emplace(meaning(info.key, group, modifiers), Stroke{info.key, shift, alt_gr});
            }
        }
    };
    const auto key_for = [&](Keysym keysym) { return layout.contains(keysym) ? layout[keysym].key : Key{0}; };
    add_level(0, 0);
    const Key shift = key_for(XKB_KEY_Shift_L);
    const Key alt_gr = key_for(XKB_KEY_ISO_Level3_Shift);
    add_level(shift, 0);
    if (alt_gr != 0) {
        add_level(0, alt_gr);
        add_level(shift, alt_gr);
    }
    layout.erase(XKB_KEY_NoSymbol);
    return layout;
}

KeySymbols KeyMap::four_levels(const std::array<Keysym, 4>& keysyms) const {
    const std::map<std::uint8_t, std::uint8_t> plain{
        {shift_mask, 1}, {alt_gr_mask, 2}, {shift_mask | alt_gr_mask, 3}};
    for (std::size_t index = 0; index < types_.size(); ++index) {
        Type type = types_[index];
        type.level_by_modifiers.erase(0);
        if (type.levels == 4 && type.mask == (shift_mask | alt_gr_mask) && type.level_by_modifiers == plain) {
            return {{static_cast<std::uint8_t>(index)}, 1, 4, {keysyms.begin(), keysyms.end()}};
        }
    }
    throw wire::Refusal(wire::Fault::Unsupported,
                        "The guest's key map has no FOUR_LEVEL key type, so it cannot type characters that "
                        "are not on its layout. Use \"via\": \"paste\".");
}

void KeyMap::change(Connection& x, const KeyChanges& changes) {
    if (changes.empty()) {
        return;
    }
    const Key first = changes.begin()->first;
    const Key last = changes.rbegin()->first;
    std::string body;
    wire::Encoder encoder(body);
    std::size_t total = 0;
    for (Key key = first; key <= last; ++key) {
        KeySymbols& symbols = keys_.at(key);
        if (changes.contains(key)) {
            symbols = changes.at(key);
        }
        body.append(symbols.types.begin(), symbols.types.end());
        encoder.put(symbols.group_info);
        encoder.put(symbols.width);
        encoder.put(static_cast<std::uint16_t>(symbols.keysyms.size()));
        for (const Keysym keysym : symbols.keysyms) {
            encoder.put(keysym);
        }
        total += symbols.keysyms.size();
    }
    x.confirm(xcb_xkb_set_map_checked(x.get(), XCB_XKB_ID_USE_CORE_KBD, XCB_XKB_MAP_PART_KEY_SYMS,
                                      XCB_XKB_SET_MAP_FLAGS_RECOMPUTE_ACTIONS, min_keycode_, max_keycode_, 0,
                                      0, first + keycode_offset, last - first + 1, total, 0, 0, 0, 0, 0, 0, 0,
                                      0, 0, 0, 0, 0, 0, 0, 0, 0, body.data()),
              "change the key map");
}

}  // namespace screenhost::guest::x11
