#pragma once

#include "guest/wire/frame.hpp"

// The host sends these requests before it updates the helper program in the guest, so any version of the
// helper may receive them. Their layout must therefore never change.
namespace screenhost::wire {

struct HelperState {
    /// The hash that identifies this build of the helper. The host installs it in a folder of that name.
    std::string version;
    std::string boot_id;
    bool desktop_was_ready = false;
};

struct DescribeHelper {
    static constexpr Tag tag = 1;
    using Reply = HelperState;
};

/// Records in the guest that the desktop has finished starting, so that a restarted server need not work that
/// out from what is on the display. DescribeHelper reports `desktop_was_ready` until the guest reboots.
struct MarkDesktopReady {
    static constexpr Tag tag = 2;
    using Reply = Done;
};

}  // namespace screenhost::wire
