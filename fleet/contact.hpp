#pragma once

#include "fleet/etcd.hpp"
#include "screens/notifier.hpp"

namespace screenhost::fleet {

/// How far this host is in touch with etcd.
class Contact {
public:
    /// Its watch is open.
    std::atomic<bool> following = false;
    /// Its last beat arrived, and no call has failed since.
    std::atomic<bool> beating = false;
    screens::Notifier progress;

    bool has_quorum() const { return following && beating; }

    /// The watch has given all up to this revision.
    void reach(Etcd::Revision revision) {
        reached_ = revision;
        following = true;
        progress.notify();
    }
    /// False if the watch does not get that far soon.
    bool await(Etcd::Revision revision, const std::stop_token& stop) {
        progress.wait(Budget(2s, stop), [&] { return reached_ >= revision || !following; });
        return reached_ >= revision;
    }

    /// It runs out when the beats stop. Empty before the first.
    Etcd::Lease lease() const {
        const std::scoped_lock lock(mutex_);
        return lease_;
    }
    void set_lease(Etcd::Lease lease) {
        const std::scoped_lock lock(mutex_);
        lease_ = std::move(lease);
    }

private:
    std::atomic<Etcd::Revision> reached_ = 0;
    mutable std::mutex mutex_;
    Etcd::Lease lease_;
};

}  // namespace screenhost::fleet
