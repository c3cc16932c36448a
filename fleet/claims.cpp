#include "fleet/claims.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "screens/access/idempotency.hpp"

namespace screenhost::fleet {

Error no_quorum() {
    return unavailable(
               "This host is not in touch with a quorum of the fleet's etcd, so screens cannot be made or "
               "named. Those that exist can be used.")
        .with("reason", "no_quorum")
        .retry_after(5s);
}

Claim Claims::name(Collection collection, const std::string& wanted) try {
    if (!contact_.has_quorum()) {
        throw no_quorum();
    }
    const std::string key =
        (collection == Collection::Templates ? "names/templates/" : "names/screens/") + wanted;
    const std::string token = random_text(20);
    // It may have been written although the call fails.
    ScopeGuard release([&] { publisher_.mark_unpublished(key); });
    const Etcd::ClaimResult claim = etcd_.claim({key, token, contact_.lease()});
    if (claim.holder.value_or(token) != token) {
        release.dismiss();
        return {claim.holder};
    }
    if (!contact_.await(claim.revision, closing_)) {
        throw no_quorum();
    }
    release.dismiss();
    return {.release = [this, key] { publisher_.mark_unpublished(key); }};
} catch (const Error&) {
    throw no_quorum();
}

Etcd::Change Claims::binding_of(const std::string& id) {
    return {"creates/" + id, host_, etcd_.lease_for(24h)};
}

Claim Claims::create(const std::string& id) {
    if (const std::scoped_lock lock(mutex_); !creating_.insert(id).second) {
        throw screens::key_in_use();
    }
    const auto turn = std::make_shared<ScopeGuard>([this, id] {
        const std::scoped_lock lock(mutex_);
        creating_.erase(id);
    });
    try {
        const Etcd::Change binding = binding_of(id);
        return {etcd_.claim(binding).holder, [this, key = binding.key] { etcd_.release(key, host_); }, turn};
    } catch (const Error&) {
        throw no_quorum();
    }
}

void Claims::adopt(const std::vector<store::IdempotencyRow>& creates) {
    std::vector<Etcd::Change> bindings;
    for (const store::IdempotencyRow& row : creates) {
        bindings.push_back(binding_of(row.id));
        if (bindings.size() == Etcd::max_changes) {
            etcd_.write(std::exchange(bindings, {}));
        }
    }
    etcd_.write(bindings);
}

}  // namespace screenhost::fleet
