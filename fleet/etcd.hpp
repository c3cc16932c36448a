#pragma once

#include <atomic>
#include <functional>

#include "common/json.hpp"
#include "fleet/http_client.hpp"

namespace screenhost::fleet {

/// Returns the HOST:PORT of an etcd's URL. Throws INVALID_ARGUMENT.
std::string etcd_address(const std::string& url);

/// A client of etcd's JSON gateway. Calls throw SCREEN_UNAVAILABLE unless they reach a member with a quorum.
class Etcd {
public:
    using Revision = std::int64_t;
    using Lease = std::string;
    using Contents = std::map<std::string, std::string>;

    struct Change {
        std::string key;
        /// A change with no value deletes the key.
        std::optional<std::string> value;
        Lease lease;
    };

    /// The most changes in one write(). Even with the largest values, they fit etcd's limit on a request.
    static constexpr std::size_t max_changes = 30;

    Etcd(ConnectionPool& connections, const std::vector<std::string>& urls, std::stop_token stop);

    /// Makes all of the changes in one transaction.
    Revision write(const std::vector<Change>& changes);

    struct ClaimResult {
        /// The key's value, if the key existed already and so was not written.
        std::optional<std::string> holder;
        Revision revision = 0;
    };
    /// Writes the key only if it does not exist.
    ClaimResult claim(const Change& wanted);

    /// Deletes the key, if it still has this value.
    void release(const std::string& key, const std::string& value);

    /// Returns etcd's current revision, which includes every write that any host has completed.
    Revision revision();

    Lease grant(Seconds life);
    /// Returns false if the lease has expired.
    bool renew(const Lease& lease);
    void revoke(const Lease& lease);
    /// Returns a lease with at least `life` left. It is cached, so that many etcd keys can share it.
    Lease lease_for(Seconds life);

    struct WatchHandlers {
        std::function<void(const Contents&)> load;
        std::function<void(const Change&)> change;
        /// The watch calls this once it has delivered every change up to the revision.
        std::function<void(Revision)> reached;
    };
    /// Delivers all keys and then each change, until the watch fails or is silent for `stall_limit`.
    [[noreturn]] void watch(const WatchHandlers& handlers, Seconds stall_limit);

private:
    std::shared_ptr<HttpConnection> post(const std::string& path, const Json& body, const Budget& budget);
    Json call(const std::string& path, const Json& body, Seconds limit = 2s) {
        return call(path, body, limit, stop_);
    }
    Json call(const std::string& path, const Json& body, Seconds limit, const std::stop_token& stop);

    ConnectionPool& connections_;
    std::vector<std::string> addresses_;
    const std::stop_token stop_;
    /// The index into `addresses_`, modulo its size. Each failure advances it to the next etcd member.
    std::atomic<std::size_t> member_ = 0;
    std::mutex mutex_;
    std::map<Seconds, std::pair<Lease, Budget>> shared_leases_;
};

}  // namespace screenhost::fleet
