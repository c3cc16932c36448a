#pragma once

#include "common/time.hpp"
#include "store/database.hpp"

namespace screenhost::store {

/// The versions of the rows that a fleet's hosts share, by names such as "keys/ID" and "users/NAME". Triggers
/// keep them, whichever process changes a row. A name with no row is a deletion.
class Versions {
public:
    struct Entry {
        std::string name;
        std::int64_t version = 0;
        /// Orders the changes that were made on this host. A change from another host has position 0.
        std::int64_t position = 0;
        /// The change has not reached etcd yet.
        bool pending = false;
    };

    explicit Versions(Database& database) : database_(database) {}

    std::vector<Entry> all() { return select("", {}); }
    std::optional<Entry> find(const std::string& name);
    std::vector<Entry> pending(int limit);
    std::vector<Entry> made_here_after(std::int64_t position, int limit);
    /// The position up to which etcd has every change that was made on this host.
    std::int64_t shared_until();

    /// The position of the latest change, whichever host made it.
    std::int64_t last_change();
    /// The position up to which the server has stopped the calls of credentials that have ended.
    std::int64_t enforced_until();
    void set_enforced_until(std::int64_t position);

    void put(const Entry& entry);
    /// Does nothing if the row has got a newer version than `entry` has.
    void set_pending(const Entry& entry, bool pending);
    void erase(const std::string& name);
    void forget_sessions_before(Time limit);

private:
    std::vector<Entry> select(const std::string& rest, const Values& arguments);

    Database& database_;
};

}  // namespace screenhost::store
