#include "fleet/heartbeat.hpp"

#include "common/scope_guard.hpp"
#include "fleet/load.hpp"

namespace screenhost::fleet {

Heartbeat::Heartbeat(screens::Service& service, Etcd& etcd, Roster& roster, Watcher& watcher,
                     CutOffTimer& cut_off)
    : service_(service),
      etcd_(etcd),
      roster_(roster),
      watcher_(watcher),
      cut_off_(cut_off),
      measured_(measure_host(service)) {
    update_load();
}

bool Heartbeat::send(const Budget& budget) {
    ScopeGuard failed([this] { note_failure(); });
    Json measured = measure_host(service_);
    {
        const std::scoped_lock lock(mutex_);
        measured_ = std::move(measured);
    }
    Etcd::Change load = update_load();
    if (!watcher_.changed.wait(budget, [this] { return watcher_.is_watching(); })) {
        return false;
    }
    if (load.lease.empty() || !etcd_.renew(load.lease)) {
        load.lease = etcd_.grant(lease_life);
        const std::scoped_lock lock(mutex_);
        lease_ = load.lease;
    }
    etcd_.write({load});
    failed.dismiss();
    cut_off_.restart();
    arrived_ = true;
    watcher_.changed.notify();
    return true;
}

Etcd::Lease Heartbeat::lease() const {
    const std::scoped_lock lock(mutex_);
    return lease_;
}

Etcd::Change Heartbeat::update_load() {
    const std::scoped_lock lock(mutex_);
    Etcd::Change load{prefix::live + service_.context.settings.host_name.value(),
                      with_load(measured_, service_).set("instance", watcher_.instance).dump(), lease_};
    roster_.apply(load.key, load.value);
    return load;
}

}  // namespace screenhost::fleet
