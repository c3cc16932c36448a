#pragma once

#include <atomic>
#include <map>

#include "machine/input.hpp"

namespace screenhost::screens {

/// The keys and buttons that calls have left down, so that none stays down for good.
/// Only whoever has the screen's turn may use it, except for distrust().
class HeldInput {
public:
    static constexpr Seconds limit{30};

    void set_keys(machine::Input& input, const qmp::Chord& chord, bool down, Time now, const Budget& budget);
    void set_button(machine::Input& input, machine::Button button, bool down, Time now, const Budget& budget);

    /// Notes that anything may be down, as after a failure. The next release_due() lets go of it all.
    void distrust() { unknown_ = true; }
    bool is_due(Time now) const;
    void release_due(machine::Input& input, Time now, const Budget& budget);

private:
    std::map<qmp::Keysym, Time> keys_;
    std::map<machine::Button, Time> buttons_;
    /// An earlier server process may have died with keys down.
    std::atomic<bool> unknown_ = true;
};

}  // namespace screenhost::screens
