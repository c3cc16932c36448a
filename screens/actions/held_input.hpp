#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "common/scope_guard.hpp"
#include "machine/input.hpp"
#include "screens/access/credential_watch.hpp"

namespace screenhost::screens {

/// Tracks the keyboard keys and mouse buttons that calls have left down, so that none stays down forever.
/// Only the call that has the screen's input turn may use it, but any thread may call distrust().
class HeldInput {
public:
    static constexpr Seconds limit{30};

    /// Keys and buttons pressed from now on are released when this credential ends, or after `limit`.
    void act_for(const std::shared_ptr<const WatchedCredential>& credential) { acting_ = credential; }

    void set_keys(machine::Input& input, const qmp::Chord& chord, bool down, Time now, const Budget& budget) {
        input.set_keys(chord, down, budget);
        for (const qmp::Keysym key : chord) {
            if (down) {
                keys_[key] = {now + limit, acting_.lock()};
            } else {
                keys_.erase(key);
            }
        }
    }

    void set_button(machine::Input& input, machine::Button button, bool down, Time now,
                    const Budget& budget) {
        input.set_button(button, down, budget);
        if (down) {
            buttons_[button] = {now + limit, acting_.lock()};
        } else {
            buttons_.erase(button);
        }
    }

    /// Notes that anything may be down, as after a failure. The next release_due() releases everything.
    void distrust() { unknown_ = true; }

    bool is_due(Time now) const {
        const auto due = [now](const auto& entry) { return entry.second.is_due(now); };
        return unknown_ || std::ranges::any_of(keys_, due) || std::ranges::any_of(buttons_, due);
    }

    void release_due(machine::Input& input, Time now, const Budget& budget) {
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

private:
    struct Press {
        Time until;
        std::shared_ptr<const WatchedCredential> credential;

        bool is_due(Time now) const { return until <= now || (credential && credential->ending()); }
    };

    std::weak_ptr<const WatchedCredential> acting_;
    std::map<qmp::Keysym, Press> keys_;
    std::map<machine::Button, Press> buttons_;
    /// This starts as true, since an earlier server process may have died with keys down.
    std::atomic<bool> unknown_ = true;
};

}  // namespace screenhost::screens
