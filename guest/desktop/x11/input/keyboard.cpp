#include "guest/desktop/x11/input/keyboard.hpp"

#include <algorithm>

#include <xkbcommon/xkbcommon-keysyms.h>

#include "guest/desktop/keys.hpp"
#include "guest/desktop/x11/input/xkb.hpp"

namespace screenhost::guest::x11 {
namespace {

constexpr std::uint8_t num_lock_mask = XCB_MOD_MASK_2;
/// How long to wait for the application to notice a new key map. Well below the host's request timeout.
constexpr auto new_map_patience = 3s;

Owned<xcb_xkb_get_state_reply_t> keyboard_state(const Connection& x) {
    return x.need(xcb_xkb_get_state_reply, xcb_xkb_get_state(x.get(), XCB_XKB_ID_USE_CORE_KBD));
}

/// Returns whether the key types a printable ASCII character. On Japanese and Brazilian layouts, two of the
/// spare keys do, so they must not be remapped.
bool types_ascii(const KeySymbols& symbols) {
    return std::any_of(symbols.keysyms.begin(), symbols.keysyms.end(),
                       [](Keysym keysym) { return keysym > ' ' && keysym <= '~'; });
}

/// Returns the strokes that can be remapped. The first spare key acts as AltGr, so each of the others gives
/// four strokes: plain, with Shift, with AltGr, and with both.
std::vector<Stroke> slots_on(const std::vector<Key>& spare, const Layout& layout) {
    const auto shift = layout.find(XKB_KEY_Shift_L);
    std::vector<Stroke> slots;
    for (const Key alt_gr : {Key{0}, spare.front()}) {
        for (const Key key : std::span(spare).subspan(1)) {
            slots.push_back({key, 0, alt_gr});
        }
        for (std::size_t i = 1; i < spare.size() && shift != layout.end(); ++i) {
            slots.push_back({spare[i], shift->second.key, alt_gr});
        }
    }
    return slots;
}

KeyChanges changes_for(const KeyMap& map, const std::vector<Keysym>& keysyms,
                       const std::vector<Stroke>& slots) {
    std::map<Key, std::array<Keysym, 4>> levels;
    for (std::size_t i = 0; i < keysyms.size(); ++i) {
        const Stroke& slot = slots[i];
        const int level = (slot.shift != 0 ? 1 : 0) + (slot.alt_gr != 0 ? 2 : 0);
        // Give the higher shift levels the same keysym, so that it is still produced when Shift is held.
        std::fill(levels[slot.key].begin() + level, levels[slot.key].end(), keysyms[i]);
        if (slot.alt_gr != 0) {
            levels[slot.alt_gr].fill(XKB_KEY_ISO_Level3_Shift);
        }
    }
    KeyChanges changes;
    for (const auto& [key, meanings] : levels) {
        changes[key] = map.four_levels(meanings);
    }
    return changes;
}

}  // namespace

Keyboard::Keyboard(Connection& x, Loop& loop, Server& server, Applications& applications,
                   const StatusWatch& status)
    : x_(x), server_(server), applications_(applications), status_(status), shortcuts_(x, loop) {
    x.need(xcb_xkb_use_extension_reply, xcb_xkb_use_extension(x.get(), 1, 0));
    constexpr std::uint16_t whole = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    constexpr std::uint16_t locks = XCB_XKB_STATE_PART_MODIFIER_LOCK | XCB_XKB_STATE_PART_GROUP_LOCK;
    const xcb_xkb_select_events_details_t details{.affectState = locks, .stateDetails = locks};
    xcb_xkb_select_events_aux(x.get(), XCB_XKB_ID_USE_CORE_KBD, whole | XCB_XKB_EVENT_TYPE_STATE_NOTIFY, 0,
                              whole, XCB_XKB_MAP_PART_KEY_SYMS, XCB_XKB_MAP_PART_KEY_SYMS, &details);
    const std::uint8_t xkb_event = xcb_get_extension_data(x.get(), &xcb_xkb_id)->first_event;
    loop.listen([this, &loop, xkb_event](const xcb_generic_event_t& event) {
        // One layout change causes an event for each keyboard, so wait briefly and send the layout once.
        if (event.response_type == xkb_event && loans_.empty() && !std::exchange(layout_due_, true)) {
            loop.post([this] { push_layout(); }, 20ms);
        }
    });
}

void Keyboard::plan(const PlanKeys& request, const Responder& responder) {
    const auto is_alt_or_super = [](const Wanted& wanted) {
        return wanted.keysym >= XKB_KEY_Meta_L && wanted.keysym <= XKB_KEY_Hyper_R;
    };
    // If Alt or Super is wanted, first wait until the window manager's shortcuts work. Ctrl skips this slow
    // wait, since window managers leave Ctrl shortcuts to applications.
    if (std::any_of(request.wanted.begin(), request.wanted.end(), is_alt_or_super)) {
        shortcuts_.await([this, request, responder] { answer(request, responder); });
    } else {
        answer(request, responder);
    }
}

void Keyboard::answer(const PlanKeys& request, const Responder& responder) {
    try {
        const Plan plan = make_plan(request);
        if (!plan.changed_map) {
            return responder.reply(plan.keys);
        }
        // Reply only once the application has seen the new map. Chromium drops any key press that is already
        // queued when it learns of a map change.
        applications_.confirm(new_map_patience, [responder, plan](bool) { responder.reply(plan.keys); });
    } catch (const std::exception& error) {
        responder.fail(error);
    }
}

Keyboard::Plan Keyboard::make_plan(const PlanKeys& request) {
    const auto state = keyboard_state(x_);
    KeyMap map = read_map();
    const std::vector<Key> spare = find_spare_keys(map);
    const std::uint8_t num_lock = state->lockedMods & num_lock_mask;
    Layout layout = map.layout(state->group, num_lock, spare);
    for (int group = 0; group < 4 && request.purpose == Purpose::Shortcut; ++group) {
        layout.merge(map.layout(group, num_lock, spare));
    }
    const std::vector<Stroke> slots = slots_on(spare, layout);
    Assignment assignment = assign_keys(request.wanted, layout, slots);
    if (!assignment.borrowed.empty()) {
        if (unread_) {
            return {.keys = {.changed = true}};
        }
        // Cancel any pending restore(), which would undo this new mapping before it has been used.
        applications_.cancel();
        lend(map, changes_for(map, assignment.borrowed, slots));
        unread_ = true;
    }
    if (const std::uint8_t locks = state->lockedMods & ~num_lock_mask;
        locks != 0 && request.purpose == Purpose::Text) {
        lifted_locks_ |= locks;
        set_locks(locks, 0);
    }
    return {{std::move(assignment.strokes), !loans_.empty() || lifted_locks_ != 0},
            !assignment.borrowed.empty()};
}

void Keyboard::restore(Loop::Task then) {
    // Restore locks such as Caps Lock at once. There is no need to wait for the application, since each key
    // event carries its own modifier state.
    if (const std::uint8_t locks = std::exchange(lifted_locks_, 0)) {
        set_locks(locks, locks);
    }
    if (loans_.empty()) {
        then();
        return;
    }
    applications_.await(Applications::Which::Focused, [this, then = std::move(then)] {
        KeyMap map = read_map();
        find_spare_keys(map);
        KeyChanges originals;
        for (const auto& [key, loan] : loans_) {
            originals[key] = loan.original;
        }
        map.change(x_, originals);
        shortcuts_.key_map_changed();
        loans_.clear();
        unread_ = false;
        then();
    });
}

std::vector<Key> Keyboard::keys_down() {
    const auto reply = x_.need(xcb_query_keymap_reply, xcb_query_keymap(x_.get()));
    std::vector<Key> keys;
    for (const KeyInfo& info : all_keys()) {
        const int keycode = info.key + keycode_offset;
        if ((reply->keys[keycode / 8] >> (keycode % 8) & 1) != 0) {
            keys.push_back(info.key);
        }
    }
    return keys;
}

void Keyboard::push_layout() {
    layout_due_ = false;
    const auto state = keyboard_state(x_);
    const KeyMap map = read_map();
    LayoutNews news{.caps_lock = (state->lockedMods & XCB_MOD_MASK_LOCK) != 0};
    for (const auto& [keysym, stroke] :
         map.layout(state->group, state->lockedMods & num_lock_mask, find_spare_keys(map))) {
        news.bindings.push_back({keysym, stroke});
    }
    server_.push(news);
}

// Read the map of QEMU's keyboard, not of X's master keyboard. The master has the map of whichever device was
// used last, and switches to QEMU's only when the host presses a key.
KeyMap Keyboard::read_map() {
    const std::uint16_t device = status_.devices().keyboard;
    return {x_, device != 0 ? device : std::uint16_t{XCB_XKB_ID_USE_CORE_KBD}};
}

std::vector<Key> Keyboard::find_spare_keys(const KeyMap& map) {
    std::erase_if(loans_,
                  [&](const auto& loan) { return map.symbols(loan.first).keysyms != loan.second.lent; });
    unread_ = unread_ && !loans_.empty();
    std::vector<Key> spare;
    for (const Key key : status_.devices().keyboard_is_ps2 ? spare_ps2_keys() : spare_keys()) {
        const bool japanese_or_brazilian =
            find_key(key)->qemu_name == "ro" || find_key(key)->qemu_name == "yen";
        if (!japanese_or_brazilian || loans_.contains(key) || !types_ascii(map.symbols(key))) {
            spare.push_back(key);
        }
    }
    return spare;
}

void Keyboard::lend(KeyMap& map, const KeyChanges& changes) {
    for (const auto& [key, symbols] : changes) {
        loans_.try_emplace(key, Loan{map.symbols(key)}).first->second.lent = symbols.keysyms;
    }
    map.change(x_, changes);
    shortcuts_.key_map_changed();
}

void Keyboard::set_locks(std::uint8_t mask, std::uint8_t locks) {
    x_.confirm(
        xcb_xkb_latch_lock_state_checked(x_.get(), XCB_XKB_ID_USE_CORE_KBD, mask, locks, 0, 0, 0, 0, 0),
        "change Caps Lock");
}

}  // namespace screenhost::guest::x11
