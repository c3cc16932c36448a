#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "machine/input.hpp"

namespace screenhost::screens {

class WatchedCredential;

/// The keys and buttons that calls have left down, so that none stays down for good.
/// Only whoever has the screen's turn may use it, except for distrust().
class HeldInput {
public:
    static constexpr Seconds limit{30};

    /// What goes down from now on comes up when this credential ends, if that is before the limit.
    void act_for(const std::shared_ptr<const WatchedCredential>& credential) { acting_ = credential; }
    void set_keys(machine::Input& input, const qmp::Chord& chord, bool down, Time now, const Budget& budget);
    void set_button(machine::Input& input, machine::Button button, bool down, Time now, const Budget& budget);

    /// Notes that anything may be down, as after a failure. The next release_due() lets go of it all.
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
    /// An earlier server process may have died with keys down.
    std::atomic<bool> unknown_ = true;
};

}  // namespace screenhost::screens
