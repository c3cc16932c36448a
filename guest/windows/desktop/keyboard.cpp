#include "guest/windows/desktop/keyboard.hpp"

#include <array>

#include <xkbcommon/xkbcommon-keysyms.h>

#include "guest/desktop/key_plan.hpp"
#include "guest/desktop/keys.hpp"
#include "guest/desktop/scan_codes.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {
namespace {

using namespace wire::desktop;

constexpr Key shift_key = 42;
constexpr Key alt_gr_key = 100;

/// These keys mean the same on every layout, and us_layout() lacks them.
constexpr auto fixed_keys =
    std::to_array<std::pair<Keysym, Stroke>>({{XKB_KEY_ISO_Left_Tab, {15, shift_key}},
                                              {XKB_KEY_ISO_Level3_Shift, {alt_gr_key}},
                                              {XKB_KEY_Meta_L, {125}},
                                              {XKB_KEY_Meta_R, {126}},
                                              {XKB_KEY_XF86AudioMute, {113}},
                                              {XKB_KEY_XF86AudioLowerVolume, {114}},
                                              {XKB_KEY_XF86AudioRaiseVolume, {115}},
                                              {XKB_KEY_XF86Back, {158}},
                                              {XKB_KEY_XF86Forward, {159}},
                                              {XKB_KEY_XF86AudioNext, {163}},
                                              {XKB_KEY_XF86AudioPlay, {164}},
                                              {XKB_KEY_XF86AudioPrev, {165}},
                                              {XKB_KEY_XF86AudioStop, {166}},
                                              {XKB_KEY_XF86Refresh, {173}}});

HKL focused_layout() {
    return ::GetKeyboardLayout(::GetWindowThreadProcessId(::GetForegroundWindow(), nullptr));
}

bool caps_lock_is_on() {
    return (::GetKeyState(VK_CAPITAL) & 1) != 0;
}

UINT virtual_key(Key key, HKL layout) {
    return ::MapVirtualKeyExW(scan_code_of(key), MAPVK_VSC_TO_VK_EX, layout);
}

/// Returns the character that the stroke types, or zero for a dead key or one that types none or several.
wchar_t character_typed(const Stroke& stroke, HKL layout, bool caps_lock) {
    constexpr BYTE down = 0x80;
    constexpr UINT leave_state_alone = 4;
    std::array<BYTE, 256> state{};
    state[VK_SHIFT] = stroke.shift != 0 ? down : 0;
    state[VK_CONTROL] = state[VK_MENU] = stroke.alt_gr != 0 ? down : 0;
    state[VK_CAPITAL] = caps_lock ? 1 : 0;
    std::array<wchar_t, 8> typed{};
    const int count = ::ToUnicodeEx(virtual_key(stroke.key, layout), scan_code_of(stroke.key), state.data(),
                                    typed.data(), typed.size(), leave_state_alone, layout);
    return count == 1 && typed[0] >= L' ' ? typed[0] : 0;
}

/// Returns the keys that type no character, such as Return.
Layout control_keys() {
    Layout layout = us_layout();
    layout.erase(layout.begin(), layout.lower_bound(XKB_KEY_BackSpace));
    layout.insert(fixed_keys.begin(), fixed_keys.end());
    return layout;
}

Layout read_layout(HKL layout, bool caps_lock) {
    Layout keys = control_keys();
    // The first stroke that is found for a character is kept, so the levels with the fewest modifiers go
    // first.
    for (const Stroke& level :
         std::to_array<Stroke>({{}, {0, shift_key}, {0, 0, alt_gr_key}, {0, shift_key, alt_gr_key}})) {
        for (const KeyInfo& info : all_keys()) {
            const Stroke stroke{info.key, level.shift, level.alt_gr};
            // The keypad is left out, since what it types depends on Num Lock.
            const bool types = (info.plain != 0 && info.plain < 0x80) || info.qemu_name == "less";
            if (const wchar_t character = types ? character_typed(stroke, layout, caps_lock) : 0) {
                keys.emplace(direct_keysym({character, character}), stroke);
            }
        }
    }
    return keys;
}

/// Adds the letters A to Z by virtual key. Windows matches shortcuts by virtual key, and those are Latin
/// letters on any layout.
void add_shortcut_letters(Layout& keys, HKL layout) {
    for (const KeyInfo& info : all_keys()) {
        if (const UINT letter = virtual_key(info.key, layout); letter >= 'A' && letter <= 'Z') {
            keys.emplace(letter | 0x20, Stroke{info.key});
            keys.emplace(letter, Stroke{info.key, shift_key});
        }
    }
}

/// Returns whether the layout's language uses an input method (IME), which would turn keys into other text.
bool has_input_method(HKL layout) {
    const WORD language = PRIMARYLANGID(LOWORD(reinterpret_cast<std::uintptr_t>(layout)));
    return language == LANG_CHINESE || language == LANG_JAPANESE || language == LANG_KOREAN;
}

void send_input(std::vector<INPUT> events) {
    require(::SendInput(events.size(), events.data(), sizeof(INPUT)) == events.size(),
            "Windows refused the input");
}

}  // namespace

KeyPlan plan_keys(const PlanKeys& request) {
    HKL layout = focused_layout();
    const bool text = request.purpose == Purpose::Text;
    Layout keys =
        text && has_input_method(layout) ? control_keys() : read_layout(layout, text && caps_lock_is_on());
    if (request.purpose == Purpose::Shortcut) {
        add_shortcut_letters(keys, layout);
    }
    KeyPlan plan;
    for (const Wanted& wanted : request.wanted) {
        const Keysym direct = direct_keysym(wanted);
        // If the layout lacks the keysym, as for keypad keysyms, look up the character that it types.
        const auto own =
            keys.find(keys.contains(direct) || wanted.character > 0xff ? direct : wanted.character);
        // Avoid AltGr strokes in text, since the key is a plain Alt on some layouts. type_text() can type
        // those characters instead.
        const bool usable = own != keys.end() && !(text && own->second.alt_gr != 0);
        if (!usable && !text) {
            throw wire::Refusal(wire::Fault::Unsupported,
                                "The guest's keyboard layout lacks one of these keys, and Windows cannot "
                                "lend one. Use 'type' for text.");
        }
        plan.strokes.push_back(usable ? own->second : Stroke());
    }
    return plan;
}

LayoutNews describe_layout() {
    LayoutNews news{.caps_lock = caps_lock_is_on()};
    for (const auto& [keysym, stroke] : read_layout(focused_layout(), false)) {
        news.bindings.push_back({keysym, stroke});
    }
    return news;
}

std::uintptr_t layout_stamp() {
    return reinterpret_cast<std::uintptr_t>(focused_layout()) << 1 | (caps_lock_is_on() ? 1 : 0);
}

std::vector<Key> keys_down() {
    HKL layout = focused_layout();
    std::vector<Key> keys;
    for (const KeyInfo& info : all_keys()) {
        if (const UINT key = virtual_key(info.key, layout);
            key != 0 && ::GetAsyncKeyState(static_cast<int>(key)) < 0) {
            keys.push_back(info.key);
        }
    }
    return keys;
}

void type_text(const std::string& text) {
    std::vector<INPUT> events;
    for (const wchar_t unit : wide(text)) {
        for (const DWORD up : {0, KEYEVENTF_KEYUP}) {
            events.emplace_back(INPUT{INPUT_KEYBOARD}).ki = {.wScan = unit,
                                                             .dwFlags = KEYEVENTF_UNICODE | up};
        }
    }
    send_input(std::move(events));
}

void turn_side_wheel(bool right) {
    INPUT event{INPUT_MOUSE};
    event.mi = {.mouseData = static_cast<DWORD>(right ? WHEEL_DELTA : -WHEEL_DELTA),
                .dwFlags = MOUSEEVENTF_HWHEEL};
    send_input({event});
}

}  // namespace screenhost::guest
