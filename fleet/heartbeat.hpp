#pragma once

#include "fleet/cut_off_timer.hpp"
#include "fleet/watcher.hpp"

namespace screenhost::fleet {

/// Keeps this host's lease in etcd alive, and its load up to date under live/NAME.
class Heartbeat {
public:
    static constexpr Seconds interval{2};

    Heartbeat(screens::Service& service, Etcd& etcd, Roster& roster, Watcher& watcher, CutOffTimer& cut_off);

    /// Sends one heartbeat. Returns false, and sends none, if the etcd watch does not open within the budget.
    bool send(const Budget& budget);
    /// Call this when any other call to etcd fails. The host then has no quorum until its next heartbeat.
    void note_failure() { arrived_ = false; }
    bool has_quorum() const { return watcher_.is_watching() && arrived_; }

    /// Returns this host's lease, which expires when heartbeats stop. Empty before the first heartbeat.
    Etcd::Lease lease() const;
    /// Puts this host's present load in the roster, and returns the same change for etcd.
    Etcd::Change update_load();

private:
    screens::Service& service_;
    Etcd& etcd_;
    Roster& roster_;
    Watcher& watcher_;
    CutOffTimer& cut_off_;
    std::atomic<bool> arrived_ = false;

    mutable std::mutex mutex_;
    Json measured_;
    Etcd::Lease lease_;
};

}  // namespace screenhost::fleet
