#pragma once

#include "fleet/heartbeat.hpp"

namespace screenhost::fleet {

Error no_quorum();

struct Claim {
    /// The value that an earlier claim left in etcd, if there is one. For a create, this is a host's name.
    std::optional<std::string> holder;
    std::function<void()> release;
    /// While this lives, other calls on this host cannot make the same claim.
    std::shared_ptr<void> local_lock;
};

/// Gives a name, or a create's idempotency key, to only one host of the fleet at a time.
class Claims {
public:
    Claims(std::string host, Etcd& etcd, Watcher& watcher, Heartbeat& heartbeat, Publisher& publisher,
           std::stop_token closing)
        : host_(std::move(host)),
          etcd_(etcd),
          watcher_(watcher),
          heartbeat_(heartbeat),
          publisher_(publisher),
          closing_(std::move(closing)) {}

    /// Keeps a name from other hosts until it is released. On return, the roster has every name that was
    /// given under an earlier claim.
    Claim name(Collection collection, const std::string& wanted);
    /// Binds a create's idempotency key to this host, for as long as the host remembers the key.
    Claim create(const std::string& id);

private:
    const std::string host_;
    Etcd& etcd_;
    Watcher& watcher_;
    Heartbeat& heartbeat_;
    Publisher& publisher_;
    const std::stop_token closing_;
    std::mutex mutex_;
    std::set<std::string> creating_;
};

/// Binds to a joining host the idempotency keys that it accepted while it stood alone.
void claim_earlier_creates(const screens::Context& context, Etcd& etcd);

}  // namespace screenhost::fleet
