#include "fleet/claims.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "screens/access/idempotency.hpp"

namespace screenhost::fleet {
namespace {

Etcd::Change binding_of(Etcd& etcd, const std::string& id, const std::string& host) {
    return {"creates/" + id, host, etcd.lease_for(24h)};
}

}  // namespace

Error no_quorum() {
    return unavailable(
               "This host is not in touch with a quorum of the fleet's etcd, so screens cannot be made or "
               "named. Those that exist can be used.")
        .with("reason", "no_quorum")
        .retry_after(5s);
}

Claim Claims::name(Collection collection, const std::string& wanted) try {
    if (!heartbeat_.has_quorum()) {
        throw no_quorum();
    }
    const std::string key =
        (collection == Collection::Templates ? "names/templates/" : "names/screens/") + wanted;
    const std::string token = random_text(20);
    // On any failure, have the etcd key deleted later, since etcd may have written it anyway.
    ScopeGuard release([&] { publisher_.mark_unpublished(key); });
    const Etcd::ClaimResult claim = etcd_.claim({key, token, heartbeat_.lease()});
    if (claim.holder.value_or(token) != token) {
        release.dismiss();
        return {claim.holder};
    }
    if (!watcher_.await(claim.revision, closing_)) {
        throw no_quorum();
    }
    release.dismiss();
    return {.release = [this, key] { publisher_.mark_unpublished(key); }};
} catch (const Error&) {
    throw no_quorum();
}

Claim Claims::create(const std::string& id) {
    if (const std::scoped_lock lock(mutex_); !creating_.insert(id).second) {
        throw screens::key_in_use();
    }
    const auto local_lock = std::make_shared<ScopeGuard>([this, id] {
        const std::scoped_lock lock(mutex_);
        creating_.erase(id);
    });
    try {
        const Etcd::Change binding = binding_of(etcd_, id, host_);
        return {etcd_.claim(binding).holder, [this, key = binding.key] { etcd_.release(key, host_); },
                local_lock};
    } catch (const Error&) {
        throw no_quorum();
    }
}

void claim_earlier_creates(const screens::Context& context, Etcd& etcd) {
    std::vector<Etcd::Change> bindings;
    // Select the Idempotency-Keys of creates and other operations. No others last more than 10 minutes.
    for (const store::IdempotencyRow& row : context.store.idempotency_beyond(context.clock.now() + 10min)) {
        bindings.push_back(binding_of(etcd, row.id, context.settings.host_name.value()));
        if (bindings.size() == Etcd::max_changes) {
            etcd.write(std::exchange(bindings, {}));
        }
    }
    etcd.write(bindings);
}

}  // namespace screenhost::fleet
