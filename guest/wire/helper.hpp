#pragma once

#include "guest/wire/frame.hpp"

// A host asks these of whichever helper it finds, before it can update it: their form must not change.
namespace screenhost::wire {

struct HelperState {
    /// The hash under which the host installed it.
    std::string version;
    std::string boot_id;
    bool desktop_was_ready = false;
};

struct DescribeHelper {
    static constexpr Tag tag = 1;
    using Reply = HelperState;
};

/// Holds until the guest reboots, so that a later host need not judge by what is on the screen.
struct MarkDesktopReady {
    static constexpr Tag tag = 2;
    using Reply = Done;
};

}  // namespace screenhost::wire
