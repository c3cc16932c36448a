#pragma once

#include <shared_mutex>

#include "common/json.hpp"
#include "screens/directory.hpp"

namespace screenhost::fleet {

namespace prefix {
/// hosts/NAME holds a host's address and its mark: five characters that it puts in every id that it makes.
inline const std::string hosts = "hosts/";
/// live/NAME holds a host's load, for as long as the host renews its lease.
inline const std::string live = "live/";
/// entries/ID holds the JSON of a screen or template, as the API returns it.
inline const std::string entries = "entries/";
}  // namespace prefix

struct Peer {
    std::string name;
    std::string address;
    std::string mark;
    /// This is null while the host is down, which means that its lease has expired.
    Json load;

    bool is_live() const { return !load.is_null(); }
};

enum class Collection { Screens, DeletedScreens, Templates };

struct Query {
    Collection collection = Collection::Screens;
    screens::ScreenFilter filter;
    std::optional<std::string> name;
    /// The cursor of the last entry on the previous page.
    std::optional<std::string> after;
};

/// Returns the text by which lists sort the entry: its time of creation, then its id.
std::string cursor_of(const Json& entry);

/// This host's copy of the fleet's hosts and entries, so that routing a call never waits for etcd.
class Roster {
public:
    /// Applies a change of a key in etcd. Keys without one of the prefixes above are ignored.
    void apply(const std::string& key, const std::optional<std::string>& value);
    std::vector<std::string> keys() const;

    /// Returns the hosts in order of name.
    std::vector<Peer> hosts() const;
    std::optional<Peer> host_named(const std::string& name) const;
    /// Returns the host that owns a screen or template, according to its entry. For an id with no entry, such
    /// as an operation's, returns the host that made the id, which is encoded in the id itself.
    std::optional<Peer> owner_of(const std::string& id) const;
    /// Returns true if the id's entry says that `host` owns it.
    bool is_listed_on(const std::string& id, const std::string& host) const;
    /// Returns the hosts that take new screens and have the image: healthy first, then by most spare memory.
    std::vector<Peer> places_for(const std::string& image) const;

    /// Lists the newest first, and leaves out the entries of hosts that have been removed.
    screens::Page<Json> list(const screens::Scope& scope, const Query& query) const;
    /// Returns true if an entry with this name belongs to a host other than the one that `mark` identifies.
    bool is_named_elsewhere(Collection collection, const std::string& name, const std::string& mark) const;
    std::int64_t count(Collection collection) const;

private:
    /// An entry's JSON as text, which is a tenth of its parsed size, plus the fields that filters need.
    struct Entry {
        Collection collection;
        std::string id;
        std::string host;
        std::string cursor;
        std::string name;
        std::string state;
        std::string kind;
        store::Labels labels;
        /// The screen's own id or, for a template, the id of the screen that it was made from.
        std::string screen_id;
        std::string text;

        bool matches(const screens::Scope& scope, const Query& query) const;
    };

    struct Index {
        std::map<std::string, const Entry*, std::greater<>> by_cursor;
        std::multimap<std::string, const Entry*> by_name;
    };

    void put_entry(const std::string& id, const std::string& text);
    void erase_entry(const std::string& id);
    const Peer* find_host(const std::string& name) const;
    const Peer* find_by_mark(const std::string& id) const;
    const Peer* find_owner(const Entry& entry) const;

    mutable std::shared_mutex mutex_;
    /// A peer has no address if the roster has seen only its live/ key, or if the host has been removed.
    std::map<std::string, Peer> peers_;
    std::map<std::string, Entry> entries_;
    std::map<Collection, Index> collections_ = {
        {Collection::Screens, {}}, {Collection::DeletedScreens, {}}, {Collection::Templates, {}}};
};

}  // namespace screenhost::fleet
