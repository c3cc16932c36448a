#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "machine/input.hpp"

namespace screenhost::screens {

class WatchedCredential;

/// Tracks the keys and buttons that calls have left down, so that none stays down for good. Only the call
/// that has the screen's turn may use it, but any thread may call distrust().
class HeldInput {
public:
    static constexpr Seconds limit{30};

    /// Keys and buttons pressed from now on are released when this credential ends, or else at the limit.
    void act_for(const std::shared_ptr<const WatchedCredential>& credential) { acting_ = credential; }
    void set_keys(machine::Input& input, const qmp::Chord& chord, bool down, Time now, const Budget& budget);
    void set_button(machine::Input& input, machine::Button button, bool down, Time now, const Budget& budget);

    /// Notes that anything may be down, as after a failure. The next release_due() releases everything.
    void distrust() { unknown_ = true; }
    bool is_due(Time now) const;
    void release_due(machine::Input& input, Time now, const Budget& budget);

private:
    struct Press {
        Time until;
        std::shared_ptr<const WatchedCredential> credential;

        bool is_due(Time now) const;
    };

    std::weak_ptr<const WatchedCredential> acting_;
    std::map<qmp::Keysym, Press> keys_;
    std::map<machine::Button, Press> buttons_;
    /// This starts as true, since an earlier server process may have died with keys down.
    std::atomic<bool> unknown_ = true;
};

}  // namespace screenhost::screens
