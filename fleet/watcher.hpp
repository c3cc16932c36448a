#pragma once

#include "fleet/credential_sync.hpp"
#include "fleet/publisher.hpp"
#include "screens/notifier.hpp"

namespace screenhost::fleet {

/// A host that has sent no heartbeat for this long is down.
inline constexpr Seconds lease_life{8};

/// Joins the fleet, and then applies etcd's changes to the roster and to this host's copy of the credentials.
class Watcher {
public:
    /// Fills the roster with the hosts that were known last, so that calls are routed even if etcd is down.
    Watcher(const screens::Context& context, const std::string& address, Etcd& etcd, Roster& roster,
            CredentialSync& sync, Publisher& publisher);

    /// Watches etcd until a failure, which it throws. Returns at once while another host is joining.
    void run();

    bool is_watching() const { return watching_; }
    bool has_joined() const { return joined_; }
    /// Returns true if the fleet did not accept this host at its last attempt.
    bool is_refused() const { return refused_; }
    bool has_ever_failed() const { return has_failed_; }

    /// Waits up to two seconds for the watch to reach the revision, and returns whether it has.
    bool await(Etcd::Revision revision, const std::stop_token& stop);

    /// A random id that distinguishes this server from one that runs on a restored copy of its data.
    const std::string instance;
    /// Notified when the watch starts, advances or ends, and after each heartbeat.
    screens::Notifier changed;

private:
    void load(const Etcd::Contents& contents);
    void refuse_clashes(const Etcd::Contents& contents) const;
    void on_change(const Etcd::Change& change);
    bool is_own(const Etcd::Change& change) const;
    void on_hosts_changed();

    const screens::Context& context_;
    const std::string name_ = context_.settings.host_name.value();
    const Json record_;
    Etcd& etcd_;
    Roster& roster_;
    CredentialSync& sync_;
    Publisher& publisher_;

    std::atomic<bool> watching_ = false;
    std::atomic<bool> joined_ = context_.store.is_in_fleet();
    std::atomic<bool> refused_ = false;
    std::atomic<bool> has_failed_ = false;
    std::atomic<Etcd::Revision> reached_ = 0;
};

}  // namespace screenhost::fleet
