#pragma once

#include "fleet/contact.hpp"
#include "fleet/publisher.hpp"

namespace screenhost::fleet {

Error no_quorum();

struct Claim {
    /// Who has it, if not this call.
    std::optional<std::string> holder;
    std::function<void()> release;
    /// Keeps other calls on this host from the same claim.
    std::shared_ptr<void> turn;
};

/// What only one host of the fleet can have at a time.
class Claims {
public:
    Claims(std::string host, Etcd& etcd, Contact& contact, Publisher& publisher, std::stop_token closing)
        : host_(std::move(host)),
          etcd_(etcd),
          contact_(contact),
          publisher_(publisher),
          closing_(std::move(closing)) {}

    /// Keeps a name from other hosts until it is released. They have told all their names by then.
    Claim name(Collection collection, const std::string& wanted);
    /// Binds a create's idempotency key to this host, for as long as that is remembered.
    Claim create(const std::string& id);
    /// The same for the keys that this host took while it stood alone.
    void adopt(const std::vector<store::IdempotencyRow>& creates);

private:
    Etcd::Change binding_of(const std::string& id);

    const std::string host_;
    Etcd& etcd_;
    Contact& contact_;
    Publisher& publisher_;
    const std::stop_token closing_;
    std::mutex mutex_;
    std::set<std::string> creating_;
};

}  // namespace screenhost::fleet
