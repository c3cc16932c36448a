#pragma once

#include "api/call.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {
class Member;
}

namespace screenhost::api {

/// A call as it arrived, so that another host can be given it.
struct RawCall {
    const Request& request;
    std::string_view body;
    /// Takes the place of `body` for an upload.
    const BodySource& source;
    screens::MemoryBudget::Share& memory;
};

/// Sends a call to another host, and returns that host's reply.
using Forwarder = std::function<Reply(const RawCall&)>;

/// Keeps other hosts from taking a name for as long as it lives.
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
    /// Throws SCREEN_UNAVAILABLE if the other hosts do not count this one among them.
    virtual void require_ready() const = 0;
    /// Learns what other hosts have shared. Returns false if there are none, or none can be asked.
    virtual bool catch_up() = 0;
    /// Tells the other hosts what has changed here.
    virtual void share() = 0;
    /// Takes the changes of credentials that another host has sent directly.
    virtual void take_changes(const std::string& sealed) = 0;
    /// Ends the calls to other hosts, for the server's shutdown.
    virtual void close() = 0;

    /// Returns the way to the host that has this screen, operation or template, or null if the call is to be
    /// answered here.
    virtual Forwarder find_owner(const std::string& id, const Request& request) = 0;
    /// Runs a create on the host that suits it best, and only once for each idempotency key. `run_here` runs
    /// it on this host. `key_id` is empty if the call has no key.
    virtual Reply place_create(const RawCall& call, const Json& body, const std::string& key_id,
                               const std::function<Reply()>& run_here) = 0;
    /// Throws if another host has the name, or if that cannot be found out. A screen's name can be empty.
    [[nodiscard]] virtual NameReservation reserve_name(fleet::Collection collection,
                                                       const std::string& name) = 0;
    /// Throws NO_CAPACITY if this host is being emptied.
    virtual void refuse_if_draining() const = 0;

    // These answer a list call, with the page that its `after` and `limit` ask for.
    virtual Reply list_screens(const Call& call, screens::ScreenFilter filter) = 0;
    virtual Reply list_templates(const Call& call) = 0;
    /// The ids of at most two screens, with this name or with any name.
    virtual std::vector<std::string> find_screens(const screens::Scope& scope,
                                                  const std::optional<std::string>& name) = 0;
    /// The quota of screens or of templates, summed over the hosts.
    virtual Quota quota(fleet::Collection collection) const = 0;

    struct Hosts {
        std::vector<fleet::Peer> all;
        std::string this_host;
        /// Whether this host reaches etcd. A single host has none to reach.
        std::optional<bool> quorum;
    };
    virtual Hosts hosts() = 0;
};

std::unique_ptr<Cluster> make_single_host(screens::Service& service);
std::unique_ptr<Cluster> make_fleet_cluster(screens::Service& service, fleet::Member& member);

}  // namespace screenhost::api
