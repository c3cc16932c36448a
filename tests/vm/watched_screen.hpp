#pragma once

#include "common/system/process.hpp"
#include "tests/support/viewer.hpp"
#include "tests/vm/probe.hpp"

namespace screenhost::test {

/// A fresh screen, with a person who is signed in.
struct WatchedScreen : ProbedScreen {
    /// A held screen cannot be deleted.
    ~WatchedScreen() { BOOST_CHECK_NO_THROW(dana.del("/control")); }

    void take() { dana.post("/control").ok(); }
    /// Releases control, and lets the agent look.
    void hand_back() {
        dana.del("/control").ok();
        screen.get("/screenshot?size=64x36").ok();
    }
    /// The same, once the server has read all that the viewer has sent.
    void hand_back(Viewer& viewer) {
        viewer.refresh();
        hand_back();
    }

    int qemu_pid() const {
        return std::stoi(run_checked({"sh", "-c", R"(cat /run/libvirt/qemu/*-"$0".pid)", id}));
    }

    Client dana = server.person().on(id);
};

}  // namespace screenhost::test
