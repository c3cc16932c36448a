#pragma once

#include "guest/wire/frame.hpp"

// A host sends these requests to whichever version of the helper it finds, before it can update the helper.
// Their form must therefore never change.
namespace screenhost::wire {

struct HelperState {
    /// The version is the hash under which the host installed the helper.
    std::string version;
    std::string boot_id;
    bool desktop_was_ready = false;
};

struct DescribeHelper {
    static constexpr Tag tag = 1;
    using Reply = HelperState;
};

/// Records that the desktop has started, so that a later server need not judge that by what is on the screen.
/// The mark lasts until the guest reboots.
struct MarkDesktopReady {
    static constexpr Tag tag = 2;
    using Reply = Done;
};

}  // namespace screenhost::wire
