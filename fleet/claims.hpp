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

/// Uses etcd to give a screen or template name, or a create call's Idempotency-Key, to one host at a time.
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

    /// Reserves a name until the claim is released. On return, the roster has every name that was taken under
    /// an earlier claim, so the caller can check there for a duplicate.
    Claim name(Collection collection, const std::string& wanted);
    /// Binds a create call's Idempotency-Key (`id` is its hash) to this host, for as long as it is stored.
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

/// Called on joining a fleet. Binds to this host the Idempotency-Keys that it accepted before it joined.
void claim_earlier_creates(const screens::Context& context, Etcd& etcd);

}  // namespace screenhost::fleet
