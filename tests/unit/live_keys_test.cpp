#include "machine/input/live_keys.hpp"

#include <random>

#include <boost/test/unit_test.hpp>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "guest/desktop/keys.hpp"

using namespace screenhost;

namespace {

/// A guest with a US layout, which says what each press of a key means to it.
struct LiveGuest {
    void move(qmp::Keysym keysym, bool down) {
        for (const machine::KeyMove& one :
             down ? keys.press(keysym, keyboard).value() : keys.release(keysym)) {
            if (!one.down) {
                pressed.erase(one.key);
            } else if (pressed.insert(one.key).second) {
                note(*wire::desktop::find_key(one.key));
            }
        }
    }

    void note(const wire::desktop::KeyInfo& key) {
        const bool shift = pressed.contains(42) || pressed.contains(54);
        const bool locked = keyboard.caps_lock && key.plain >= 'a' && key.plain <= 'z';
        if (!machine::is_modifier(key.plain)) {
            seen += pressed.contains(29) ? "^" : "";
            seen += static_cast<char>(shift != locked ? key.shifted : key.plain);
        }
    }

    void tap(qmp::Keysym keysym) {
        move(keysym, true);
        move(keysym, false);
    }

    machine::LiveKeys keys;
    machine::DesktopLink::KnownKeyboard keyboard;
    std::set<machine::Key> pressed;
    std::string seen;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(live_keys, LiveGuest)

BOOST_AUTO_TEST_CASE(characters_are_exact_whatever_the_person_holds_and_nothing_stays_down) {
    const std::vector<qmp::Keysym> choosers = {XKB_KEY_Shift_L, XKB_KEY_Shift_R, XKB_KEY_ISO_Level3_Shift,
                                               XKB_KEY_Caps_Lock};
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        keyboard.caps_lock = round % 2 == 1;
        std::string typed;
        std::vector<qmp::Keysym> held;
        for (int step = 0; step < 60 || !held.empty(); ++step) {
            const qmp::Keysym next =
                random() % 3 == 0 ? choosers[random() % choosers.size()] : '!' + random() % 94;
            const auto is_next = [&](qmp::Keysym key) {
                return machine::held_name(key) == machine::held_name(next);
            };
            if (step < 60 && held.size() < 4 && std::none_of(held.begin(), held.end(), is_next)) {
                move(held.emplace_back(next), true);
                typed.append(next < 0x80 ? 1 : 0, static_cast<char>(next));
            } else if (!held.empty()) {
                std::swap(held[random() % held.size()], held.back());
                move(held.back(), false);
                held.pop_back();
            }
        }
        BOOST_TEST_REQUIRE(std::exchange(seen, {}) == typed);
        BOOST_TEST_REQUIRE(pressed.empty());
    }
}

BOOST_AUTO_TEST_CASE(a_shortcut_has_shift_only_if_the_person_holds_it) {
    move(XKB_KEY_Control_L, true);
    tap('C');
    move(XKB_KEY_Shift_L, true);
    tap('t');
    BOOST_TEST(seen == "^c^T");
}

BOOST_AUTO_TEST_CASE(a_repeated_press_is_left_to_the_guest_and_the_keypad_needs_no_num_lock) {
    move('a', true);
    tap('a');
    tap(XKB_KEY_KP_7);
    BOOST_TEST(seen == "a7");
    BOOST_TEST(!keys.press(XKB_KEY_udiaeresis, keyboard));
}

BOOST_AUTO_TEST_SUITE_END()
