#pragma once

#include <algorithm>

#include "store/records.hpp"

namespace screenhost::screens {

/// Every legal change of a screen's state.
inline bool may_change(store::State from, store::State to) {
    using enum store::State;
    const auto to_any = [to](std::initializer_list<store::State> states) {
        return std::ranges::find(states, to) != states.end();
    };
    // clang-format off
    switch (from) {
        case Provisioning: return to_any({Starting, Failed, Deleting});
        case Starting:     return to_any({Running, Paused, Stopping, Failed, Deleting});
        case Running:      return to_any({Stopping, Restarting, Stopped, Failed, Deleting});
        case Restarting:   return to_any({Running, Stopping, Stopped, Failed, Deleting});
        case Stopping:     return to_any({Stopped, Paused, Running, Failed, Deleting});
        case Stopped:      return to_any({Starting, Deleting});
        case Paused:
        case Failed:       return to_any({Starting, Stopping, Deleting});
        case Deleting:     return to_any({Deleted, Failed});
        case Deleted:      return to_any({Stopped, Paused});
    }
    // clang-format on
    return false;
}

/// Whether a screen stays in this state until something happens to it.
inline bool is_steady(store::State state) {
    using enum store::State;
    return state == Running || state == Stopped || state == Paused || state == Failed || state == Deleted;
}

/// Whether a screen in this state has, or is about to have, a VM.
inline bool uses_memory(store::State state) {
    return state == store::State::Running || !is_steady(state);
}

}  // namespace screenhost::screens
