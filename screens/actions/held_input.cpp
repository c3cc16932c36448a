#include "screens/actions/held_input.hpp"

#include "common/scope_guard.hpp"
#include "screens/access/credential_watch.hpp"

namespace screenhost::screens {

bool HeldInput::Press::is_due(Time now) const {
    return until <= now || (credential && credential->ending());
}

void HeldInput::set_keys(machine::Input& input, const qmp::Chord& chord, bool down, Time now,
                         const Budget& budget) {
    input.set_keys(chord, down, budget);
    for (const qmp::Keysym key : chord) {
        if (down) {
            keys_[key] = {now + limit, acting_.lock()};
        } else {
            keys_.erase(key);
        }
    }
}

void HeldInput::set_button(machine::Input& input, machine::Button button, bool down, Time now,
                           const Budget& budget) {
    input.set_button(button, down, budget);
    if (down) {
        buttons_[button] = {now + limit, acting_.lock()};
    } else {
        buttons_.erase(button);
    }
}

bool HeldInput::is_due(Time now) const {
    const auto due = [now](const auto& entry) { return entry.second.is_due(now); };
    return unknown_ || std::ranges::any_of(keys_, due) || std::ranges::any_of(buttons_, due);
}

void HeldInput::release_due(machine::Input& input, Time now, const Budget& budget) {
    if (unknown_.exchange(false)) {
        ScopeGuard still_unknown([this] { distrust(); });
        input.release_all(budget);
        keys_.clear();
        buttons_.clear();
        still_unknown.dismiss();
    }
    for (const auto& [key, press] : std::map(keys_)) {
        if (press.is_due(now)) {
            set_keys(input, {key}, false, now, budget);
        }
    }
    for (const auto& [button, press] : std::map(buttons_)) {
        if (press.is_due(now)) {
            set_button(input, button, false, now, budget);
        }
    }
}

}  // namespace screenhost::screens
