#pragma once

#include "api/call.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {
class Member;
}

namespace screenhost::api {

/// A call as it arrived, in the form needed to forward it to another host.
struct RawCall {
    const Request& request;
    std::string_view body;
    /// An upload's body is read from here instead of from `body`.
    const BodySource& source;
    screens::MemoryBudget::Share& memory;
};

/// Sends a call to another host, and returns that host's reply.
using Forwarder = std::function<Reply(const RawCall&)>;

/// Opens a connection to another host, for bytes that are passed on as they are.
using Connector = std::function<std::shared_ptr<Duplex>()>;

/// While this object lives, no other host can take the reserved screen or template name.
using NameReservation = std::shared_ptr<void>;

struct Quota {
    std::int64_t count = 0;
    std::int64_t cap = 0;
};

/// The hosts that answer under one address: this host alone, or a fleet on etcd. No other part of the API
/// needs to know which.
class Cluster {
public:
    virtual ~Cluster() = default;

    virtual std::string organization_id() const = 0;
    /// Throws SCREEN_UNAVAILABLE if this host has not joined its fleet, or has been cut off for too long.
    virtual void require_ready() const = 0;
    /// Waits until this host has the other hosts' latest changes. Returns false with no fleet or no quorum.
    virtual bool catch_up() = 0;
    /// Publishes this host's changes of screens, templates and credentials to the other hosts.
    virtual void share() = 0;
    /// Applies an encrypted batch of credential changes that another host has sent directly, without etcd.
    virtual void take_changes(const std::string& sealed) = 0;
    /// Aborts the calls in progress to other hosts. Called when the server shuts down.
    virtual void close() = 0;

    /// Returns a Forwarder to the host that owns this screen, operation or template. Returns null if this
    /// host should answer the call.
    virtual Forwarder find_owner(const std::string& id, const Request& request) = 0;
    /// The same for a request to one of a screen's ports, which is streamed both ways.
    virtual Connector find_owner_for_port(const std::string& screen_id, const Request& request) = 0;
    /// Creates a screen on the best host, at most once for each Idempotency-Key. `run_here` creates it on
    /// this host. `key_id` is the hash of the Idempotency-Key, or empty if the call has none.
    virtual Reply place_create(const RawCall& call, const Json& body, const std::string& key_id,
                               const std::function<Reply()>& run_here) = 0;
    /// Throws if another host has the name, or if that is unknown. An empty name means a generated one.
    [[nodiscard]] virtual NameReservation reserve_name(fleet::Collection collection,
                                                       const std::string& name) = 0;
    /// Throws NO_CAPACITY if this host is draining, which means that it takes no new screens.
    virtual void refuse_if_draining() const = 0;

    // These return the page that the call's `after` and `limit` parameters select.
    virtual Reply list_screens(const Call& call, screens::ScreenFilter filter) = 0;
    virtual Reply list_templates(const Call& call) = 0;
    /// Returns the ids of at most two screens, enough to detect ambiguity. `name`, if given, must match.
    virtual std::vector<std::string> find_screens(const screens::Scope& scope,
                                                  const std::optional<std::string>& name) = 0;
    /// The quota of screens or of templates, summed over the hosts.
    virtual Quota quota(fleet::Collection collection) const = 0;

    struct Hosts {
        std::vector<fleet::Peer> all;
        std::string this_host;
        /// Whether this host can reach an etcd quorum. Unset if the host is not in a fleet.
        std::optional<bool> quorum;
    };
    virtual Hosts hosts() = 0;
};

std::unique_ptr<Cluster> make_single_host(screens::Service& service);
std::unique_ptr<Cluster> make_fleet_cluster(screens::Service& service, fleet::Member& member);

}  // namespace screenhost::api
