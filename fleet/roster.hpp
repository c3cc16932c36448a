#pragma once

#include <array>
#include <shared_mutex>

#include "common/json.hpp"
#include "screens/directory.hpp"

namespace screenhost::fleet {

/// Where the keys of each kind are in etcd.
namespace prefix {
/// By name: a host's address, and the mark in its ids.
inline const std::string hosts = "hosts/";
/// By name, under the host's lease: its load.
inline const std::string live = "live/";
/// By id: a screen or template as the API gives it.
inline const std::string entries = "entries/";
}  // namespace prefix

struct Peer {
    std::string name;
    std::string address;
    std::string mark;
    /// Null while its lease has run out.
    Json load;

    bool is_live() const { return !load.is_null(); }
};

enum class Collection { Screens, DeletedScreens, Templates };

struct Query {
    Collection collection = Collection::Screens;
    screens::ScreenFilter filter;
    std::optional<std::string> name;
    /// The cursor of the page before.
    std::optional<std::string> after;
};

/// Where an entry stands in its list.
std::string cursor_of(const Json& entry);

/// This host's copy of the fleet's hosts and directory, so that no call waits for etcd to find its way.
class Roster {
public:
    /// Ignores keys of other kinds.
    void apply(const std::string& key, const std::optional<std::string>& value);
    std::vector<std::string> keys() const;

    /// By name.
    std::vector<Peer> hosts() const;
    std::optional<Peer> host_named(const std::string& name) const;
    /// Of a screen, an operation or a template.
    std::optional<Peer> owner_of(const std::string& id) const;
    /// The hosts that take new screens and have the image, with the most room first.
    std::vector<Peer> places_for(const std::string& image) const;

    /// Newest first.
    screens::Page<Json> list(const screens::Scope& scope, const Query& query) const;
    /// Whether a host other than the one with this mark has something of this name there.
    bool is_named_elsewhere(Collection collection, const std::string& name, const std::string& mark) const;
    std::int64_t count(Collection collection) const;

private:
    /// What lists are narrowed by, beside the text, which takes a tenth of the room that its JSON does.
    struct Entry {
        Collection collection;
        std::string id;
        std::string cursor;
        std::string name;
        std::string state;
        std::string kind;
        store::Labels labels;
        /// A template's is the one that it came from.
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
    const Peer* find_owner(const std::string& id) const;

    mutable std::shared_mutex mutex_;
    /// One with no address has only been heard of.
    std::map<std::string, Peer> peers_;
    std::map<std::string, const Peer*> peers_by_mark_;
    std::map<std::string, Entry> entries_;
    std::map<Collection, Index> collections_ = {
        {Collection::Screens, {}}, {Collection::DeletedScreens, {}}, {Collection::Templates, {}}};
};

}  // namespace screenhost::fleet
