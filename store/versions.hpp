#pragma once

#include "store/values.hpp"

namespace screenhost::store {

/// Version numbers of the rows that a fleet's hosts share, under names such as "keys/ID" and "users/NAME".
/// Triggers update them, whichever process changes a row. An entry whose row is missing records a deletion.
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

    std::optional<Entry> find(const std::string& name) {
        const std::vector<Entry> found = select("WHERE name = ?", {name});
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    // Sorted by name in descending order, so that "users/..." reaches etcd before that user's "sessions/...".
    std::vector<Entry> pending(int limit) {
        return select("WHERE pending ORDER BY name DESC LIMIT ?", {limit});
    }

    std::vector<Entry> made_here_after(std::int64_t position, int limit) {
        return select("WHERE position > ? ORDER BY position LIMIT ?", {position, limit});
    }

    /// The position up to which etcd has every change that was made on this host.
    std::int64_t shared_until() {
        return database_.read_number(
            "SELECT coalesce(min(position) FILTER (WHERE pending AND position > 0) - 1, max(position), 0) "
            "FROM versions");
    }

    /// The position of the latest change, whichever host made it.
    std::int64_t last_change() { return number_setting("last_change"); }
    /// The position up to which the server has stopped the calls of credentials that have ended.
    std::int64_t enforced_until() { return number_setting("enforced_until"); }

    void set_enforced_until(std::int64_t position) {
        database_.write("REPLACE INTO settings VALUES ('enforced_until', ?)", {std::to_string(position)});
    }

    void put(const Entry& entry) {
        database_.write("REPLACE INTO versions VALUES (?, ?, ?, ?)",
                        {entry.name, entry.version, entry.position, to_value(entry.pending)});
    }

    /// Sets the entry's `pending` flag, unless its stored version has changed since `entry` was read.
    void set_pending(const Entry& entry, bool pending) {
        database_.write("UPDATE versions SET pending = ? WHERE name = ? AND version = ?",
                        {to_value(pending), entry.name, entry.version});
    }

    void erase(const std::string& name) { database_.write("DELETE FROM versions WHERE name = ?", {name}); }

    void forget_sessions_before(Time limit) {
        database_.write(
            "DELETE FROM versions INDEXED BY versions_of_sessions "
            "WHERE name GLOB 'sessions/*' AND version < ?",
            {to_value(limit)});
    }

private:
    std::int64_t number_setting(const std::string& name) {
        return database_.read_number("SELECT CAST(total(value) AS INTEGER) FROM settings WHERE name = ?",
                                     {name});
    }

    std::vector<Entry> select(const std::string& rest, const Values& arguments) {
        return rows_as<Entry>(
            database_.read("SELECT name, version, position, pending FROM versions " + rest, arguments),
            &Entry::name, &Entry::version, &Entry::position, &Entry::pending);
    }

    Database& database_;
};

}  // namespace screenhost::store
