#pragma once

#include "fleet/etcd.hpp"
#include "fleet/shared_rows.hpp"

namespace screenhost::fleet {

/// Keeps the shared rows the same here and in etcd, where they are sealed with the fleet's key.
///
/// Calls are checked against the host's own copy, so they need no quorum. Each row, and each deletion, has a
/// version. The newer one wins wherever two meet, so a stale host or an old etcd brings nothing back.
class Sharing {
public:
    Sharing(screens::Service& service, std::string key)
        : context_(service.context), rows_(service), key_(std::move(key)) {}

    /// Before the first load. Throws INVALID_ARGUMENT if it would replace a person or a secret of this host.
    void prepare_to_join(const Etcd::Contents& contents);
    void load(const Etcd::Contents& contents);
    void take(const std::string& name, const std::string& sealed);
    void send(Etcd& etcd);

    /// Changes that go straight from host to host, for those that cannot reach etcd.
    struct Parcel {
        std::string sealed;
        std::int64_t position = 0;
    };
    bool has_parcel_after(std::int64_t position) { return !versions_.made_here_after(position, 1).empty(); }
    /// The next of those that were made here.
    std::optional<Parcel> parcel_after(std::int64_t position);
    /// Sealed. It changes nothing, and only a host with the same keys, people and sign-ins takes it.
    std::string comparison_parcel();
    /// Throws UNAUTHENTICATED unless a host of this fleet has made it. To take one twice changes nothing.
    void take_parcel(const std::string& sealed);

private:
    enum class Source { Etcd, Host };

    /// A record has `name`, `version` and `row`. Null for a secret that this host cannot open.
    Json record_of(const store::Versions::Entry& entry);
    std::string digest_of_credentials();
    Json open(const std::string& name, const std::string& sealed) const;
    void apply(const Json& record, Source source);

    const screens::Context& context_;
    store::Versions& versions_ = context_.store.versions;
    SharedRows rows_;
    const std::string key_;
    std::mutex sending_;
};

}  // namespace screenhost::fleet
