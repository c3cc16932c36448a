#include "guest/desktop/keys.hpp"

#include <algorithm>
#include <array>

#include <xkbcommon/xkbcommon-keysyms.h>

namespace screenhost::wire::desktop {
namespace {

// clang-format off
constexpr auto key_table = std::to_array<KeyInfo>({
    {1, "esc", XKB_KEY_Escape}, {2, "1", '1', '!'}, {3, "2", '2', '@'}, {4, "3", '3', '#'},
    {5, "4", '4', '$'}, {6, "5", '5', '%'}, {7, "6", '6', '^'}, {8, "7", '7', '&'}, {9, "8", '8', '*'},
    {10, "9", '9', '('}, {11, "0", '0', ')'}, {12, "minus", '-', '_'}, {13, "equal", '=', '+'},
    {14, "backspace", XKB_KEY_BackSpace}, {15, "tab", XKB_KEY_Tab}, {16, "q", 'q', 'Q'},
    {17, "w", 'w', 'W'}, {18, "e", 'e', 'E'}, {19, "r", 'r', 'R'}, {20, "t", 't', 'T'}, {21, "y", 'y', 'Y'},
    {22, "u", 'u', 'U'}, {23, "i", 'i', 'I'}, {24, "o", 'o', 'O'}, {25, "p", 'p', 'P'},
    {26, "bracket_left", '[', '{'}, {27, "bracket_right", ']', '}'}, {28, "ret", XKB_KEY_Return},
    {29, "ctrl", XKB_KEY_Control_L}, {30, "a", 'a', 'A'}, {31, "s", 's', 'S'}, {32, "d", 'd', 'D'},
    {33, "f", 'f', 'F'}, {34, "g", 'g', 'G'}, {35, "h", 'h', 'H'}, {36, "j", 'j', 'J'}, {37, "k", 'k', 'K'},
    {38, "l", 'l', 'L'}, {39, "semicolon", ';', ':'}, {40, "apostrophe", '\'', '"'},
    {41, "grave_accent", '`', '~'}, {42, "shift", XKB_KEY_Shift_L}, {43, "backslash", '\\', '|'},
    {44, "z", 'z', 'Z'}, {45, "x", 'x', 'X'}, {46, "c", 'c', 'C'}, {47, "v", 'v', 'V'}, {48, "b", 'b', 'B'},
    {49, "n", 'n', 'N'}, {50, "m", 'm', 'M'}, {51, "comma", ',', '<'}, {52, "dot", '.', '>'},
    {53, "slash", '/', '?'}, {54, "shift_r", XKB_KEY_Shift_R}, {55, "kp_multiply", XKB_KEY_KP_Multiply},
    {56, "alt", XKB_KEY_Alt_L}, {57, "spc", ' '}, {58, "caps_lock", XKB_KEY_Caps_Lock},
    {59, "f1", XKB_KEY_F1}, {60, "f2", XKB_KEY_F2}, {61, "f3", XKB_KEY_F3}, {62, "f4", XKB_KEY_F4},
    {63, "f5", XKB_KEY_F5}, {64, "f6", XKB_KEY_F6}, {65, "f7", XKB_KEY_F7}, {66, "f8", XKB_KEY_F8},
    {67, "f9", XKB_KEY_F9}, {68, "f10", XKB_KEY_F10}, {69, "num_lock", XKB_KEY_Num_Lock},
    {70, "scroll_lock", XKB_KEY_Scroll_Lock}, {71, "kp_7"}, {72, "kp_8"}, {73, "kp_9"},
    {74, "kp_subtract", XKB_KEY_KP_Subtract}, {75, "kp_4"}, {76, "kp_5"}, {77, "kp_6"},
    {78, "kp_add", XKB_KEY_KP_Add}, {79, "kp_1"}, {80, "kp_2"}, {81, "kp_3"}, {82, "kp_0"},
    {83, "kp_decimal"}, {86, "less"}, {87, "f11", XKB_KEY_F11}, {88, "f12", XKB_KEY_F12}, {89, "ro"},
    {91, "hiragana"}, {92, "henkan"}, {93, "katakanahiragana"}, {94, "muhenkan"},
    {96, "kp_enter", XKB_KEY_KP_Enter}, {97, "ctrl_r", XKB_KEY_Control_R},
    {98, "kp_divide", XKB_KEY_KP_Divide}, {99, "sysrq", XKB_KEY_Print}, {100, "alt_r", XKB_KEY_Alt_R},
    {101, "lf"}, {102, "home", XKB_KEY_Home}, {103, "up", XKB_KEY_Up}, {104, "pgup", XKB_KEY_Prior},
    {105, "left", XKB_KEY_Left}, {106, "right", XKB_KEY_Right}, {107, "end", XKB_KEY_End},
    {108, "down", XKB_KEY_Down}, {109, "pgdn", XKB_KEY_Next}, {110, "insert", XKB_KEY_Insert},
    {111, "delete", XKB_KEY_Delete}, {113, "audiomute"}, {114, "volumedown"}, {115, "volumeup"},
    {117, "kp_equals"}, {119, "pause", XKB_KEY_Pause}, {121, "kp_comma"}, {122, "lang1"}, {123, "lang2"},
    {124, "yen"}, {125, "meta_l", XKB_KEY_Super_L}, {126, "meta_r", XKB_KEY_Super_R},
    {127, "compose", XKB_KEY_Menu}, {129, "again"}, {130, "props"}, {131, "undo"}, {132, "front"},
    {133, "copy"}, {134, "open"}, {135, "paste"}, {137, "cut"}, {158, "ac_back"}, {159, "ac_forward"},
    {163, "audionext"}, {164, "audioplay"}, {165, "audioprev"}, {166, "audiostop"}, {173, "ac_refresh"},
});
// clang-format on

// The Copy, Paste and Cut keys are not used as spare keys, since Chromium acts on their key codes however
// they are mapped.
constexpr auto spare_key_table =
    std::to_array<Key>({89, 91, 92, 93, 94, 101, 117, 121, 122, 123, 124, 129, 130, 131, 132, 134});
constexpr auto spare_ps2_key_table = std::to_array<Key>({89, 91, 92, 93, 94, 117, 121, 124});

}  // namespace

std::span<const KeyInfo> all_keys() {
    return key_table;
}

const KeyInfo* find_key(Key key) {
    const auto found = std::find_if(key_table.begin(), key_table.end(),
                                    [&](const KeyInfo& info) { return info.key == key; });
    return found == key_table.end() ? nullptr : &*found;
}

bool can_press(const Stroke& stroke) {
    const auto fits = [](Key key) { return key == 0 || find_key(key) != nullptr; };
    return stroke.key != 0 && fits(stroke.key) && fits(stroke.shift) && fits(stroke.alt_gr);
}

std::span<const Key> spare_keys() {
    return spare_key_table;
}

std::span<const Key> spare_ps2_keys() {
    return spare_ps2_key_table;
}

}  // namespace screenhost::wire::desktop
