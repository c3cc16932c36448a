#include "store/versions.hpp"

#include "store/values.hpp"

namespace screenhost::store {

std::vector<Versions::Entry> Versions::select(const std::string& rest, const Values& arguments) {
    return rows_as<Entry>(
        database_.read("SELECT name, version, position, pending FROM versions " + rest, arguments),
        &Entry::name, &Entry::version, &Entry::position, &Entry::pending);
}

std::optional<Versions::Entry> Versions::find(const std::string& name) {
    const std::vector<Entry> found = select("WHERE name = ?", {name});
    return found.empty() ? std::nullopt : std::optional(found.front());
}

// In descending order of names, a person is sent before that person's sign-ins.
std::vector<Versions::Entry> Versions::pending(int limit) {
    return select("WHERE pending ORDER BY name DESC LIMIT ?", {limit});
}

std::vector<Versions::Entry> Versions::made_here_after(std::int64_t position, int limit) {
    return select("WHERE position > ? ORDER BY position LIMIT ?", {position, limit});
}

std::int64_t Versions::shared_until() {
    return database_.read_number(
        "SELECT coalesce(min(position) FILTER (WHERE pending AND position > 0) - 1, max(position), 0) FROM "
        "versions");
}

std::int64_t Versions::last_change() {
    return database_.read_number(
        "SELECT CAST(total(value) AS INTEGER) FROM settings WHERE name = 'last_change'");
}

std::int64_t Versions::enforced_until() {
    return database_.read_number(
        "SELECT CAST(total(value) AS INTEGER) FROM settings WHERE name = 'enforced_until'");
}

void Versions::set_enforced_until(std::int64_t position) {
    database_.write("REPLACE INTO settings VALUES ('enforced_until', ?)", {std::to_string(position)});
}

void Versions::put(const Entry& entry) {
    database_.write("REPLACE INTO versions VALUES (?, ?, ?, ?)",
                    {entry.name, entry.version, entry.position, to_value(entry.pending)});
}

void Versions::set_pending(const Entry& entry, bool pending) {
    database_.write("UPDATE versions SET pending = ? WHERE name = ? AND version = ?",
                    {to_value(pending), entry.name, entry.version});
}

void Versions::erase(const std::string& name) {
    database_.write("DELETE FROM versions WHERE name = ?", {name});
}

void Versions::forget_sessions_before(Time limit) {
    database_.write(
        "DELETE FROM versions INDEXED BY versions_of_sessions WHERE name GLOB 'sessions/*' AND version < ?",
        {to_value(limit)});
}

}  // namespace screenhost::store
