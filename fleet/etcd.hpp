#pragma once

#include <atomic>

#include "common/json.hpp"
#include "fleet/wire.hpp"

namespace screenhost::fleet {

/// HOST:PORT of an etcd's URL. Throws INVALID_ARGUMENT.
std::string etcd_address(const std::string& url);

/// The fleet's keys in etcd, through its JSON gateway. Each call throws SCREEN_UNAVAILABLE unless it finds a
/// member that has a quorum.
class Etcd {
public:
    using Revision = std::int64_t;
    using Lease = std::string;
    using Contents = std::map<std::string, std::string>;

    struct Change {
        std::string key;
        /// Nothing: it is deleted.
        std::optional<std::string> value;
        Lease lease;
    };

    /// So many of the largest values fit in one request.
    static constexpr std::size_t max_changes = 30;

    Etcd(Wires& wires, const std::vector<std::string>& urls, std::stop_token stop);

    /// All together or none.
    Revision write(const std::vector<Change>& changes);

    struct ClaimResult {
        /// The key's value, if it had one and so was left alone.
        std::optional<std::string> holder;
        Revision revision = 0;
    };
    ClaimResult claim(const Change& wanted);

    /// Deletes the key, if it still has this value.
    void release(const std::string& key, const std::string& value);

    /// At least that of every write that has returned, on any host.
    Revision revision();

    Lease grant(Seconds life);
    /// False if it has run out.
    bool renew(const Lease& lease);
    void revoke(const Lease& lease);
    /// One that many keys share, and that has at least so long to live.
    Lease lease_for(Seconds life);

    struct Follower {
        std::function<void(const Contents&)> load;
        std::function<void(const Change&)> change;
        /// All up to this revision has been given.
        std::function<void(Revision)> reached;
    };
    /// Gives all keys and then each change, until it fails. A silence of `stall_limit` is a failure.
    [[noreturn]] void follow(const Follower& follower, Seconds stall_limit);

private:
    std::shared_ptr<Wire> begin(const std::string& path, const Json& body, const Budget& budget);
    Json call(const std::string& path, const Json& body, Seconds limit = 2s) {
        return call(path, body, limit, stop_);
    }
    Json call(const std::string& path, const Json& body, Seconds limit, const std::stop_token& stop);

    Wires& wires_;
    std::vector<std::string> addresses_;
    const std::stop_token stop_;
    /// Counts on when a member fails.
    std::atomic<std::size_t> member_ = 0;
    std::mutex mutex_;
    std::map<Seconds, std::pair<Lease, Budget>> shared_leases_;
};

}  // namespace screenhost::fleet
