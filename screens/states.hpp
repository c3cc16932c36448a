#pragma once

#include <algorithm>

#include "store/records.hpp"

namespace screenhost::screens {

// A task reads these from `state_reason`, to know what to do with the guest before its power goes.
inline constexpr const char* deleted_while_running = "was_running";
inline constexpr const char* deleted_while_paused = "was_paused";
inline constexpr const char* stopped_by_force = "forced";

/// Every legal change of a screen's state.
inline bool may_change(store::State from, store::State to) {
    using enum store::State;
    const auto to_any = [to](std::initializer_list<store::State> states) {
        return std::find(states.begin(), states.end(), to) != states.end();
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

/// Whether a screen in this state has, or is about to have, a VM.
inline bool uses_memory(store::State state) {
    using enum store::State;
    return state != Stopped && state != Paused && state != Failed && state != Deleted;
}

}  // namespace screenhost::screens
