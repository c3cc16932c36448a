#pragma once

#include "fleet/etcd.hpp"
#include "screens/service.hpp"

namespace screenhost::fleet {

/// Whether `name` names a shared row: an API key, person, sign-in or secret, of which every host has a copy.
/// A name such as "keys/ID" identifies the row both in etcd and in store::Versions.
bool is_shared_row(const std::string& name);

/// Syncs API keys, people, sign-ins and secrets with etcd, where they are encrypted with fleet.key.
///
/// Calls are checked against the host's own copy, so they need no quorum. Each row, and each deletion, has a
/// version. The newer version always wins, so a stale host or an old etcd cannot bring a deleted row back.
class CredentialSync {
public:
    CredentialSync(screens::Service& service, std::string key) : service_(service), key_(std::move(key)) {}

    /// Returns an id that all hosts with the same fleet.key share.
    std::string fleet_id() const;

    /// Call this before the first load(). It throws INVALID_ARGUMENT if joining would replace a person or a
    /// secret of this host.
    void prepare_to_join(const Etcd::Contents& contents);
    void load(const Etcd::Contents& contents);
    void apply_from_etcd(const std::string& name, const std::string& sealed);
    /// Writes to etcd the rows that it lacks, or has in an older version.
    void send(Etcd& etcd);

    /// A batch carries changes straight to another host, which may be unable to reach etcd.
    struct Batch {
        std::string sealed;
        /// The position of the batch's last change among the changes that were made on this host.
        std::int64_t position = 0;
    };
    bool has_batch_after(std::int64_t position) { return !versions_.made_here_after(position, 1).empty(); }
    std::optional<Batch> batch_after(std::int64_t position);
    /// Returns a batch of no changes, which a host accepts only if its API keys, people and sign-ins match.
    std::string comparison_batch();
    /// Applies a batch, which is safe to repeat. Throws UNAUTHENTICATED unless fleet.key decrypts it.
    void apply_batch(const std::string& sealed);

private:
    enum class Source { Etcd, Host };

    /// Returns the row's `name`, `version` and `row`, or null for a secret that this host cannot decrypt.
    Json record_of(const store::Versions::Entry& entry);
    std::string digest_of_credentials();
    Json open(const std::string& name, const std::string& sealed) const;
    void apply(const Json& record, Source source);

    screens::Service& service_;
    store::Versions& versions_ = service_.context.store.versions;
    const std::string key_;
    std::mutex sending_;
};

}  // namespace screenhost::fleet
