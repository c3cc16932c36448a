#include "fleet/roster.hpp"

#include "common/crypto.hpp"

namespace screenhost::fleet {
namespace {

std::string text_or_empty(const Json& value) {
    return value.is_string() ? value.as_string() : "";
}

std::optional<Peer> copy_of(const Peer* peer) {
    return peer != nullptr ? std::optional(*peer) : std::nullopt;
}

std::int64_t room_of(const Peer& peer) {
    return peer.load["memory_mb"].as_int() - peer.load["promised_mb"].as_int();
}

}  // namespace

std::string cursor_of(const Json& entry) {
    std::string time = entry["created_at"].as_string();
    std::erase_if(time, [](unsigned char c) { return std::isdigit(c) == 0; });
    return time + "-" + entry["id"].as_string();
}

bool Roster::Entry::matches(const screens::Scope& scope, const Query& query) const {
    const screens::ScreenFilter& filter = query.filter;
    return std::ranges::includes(labels, filter.labels) &&
           (!filter.state || name_of(*filter.state) == state) &&
           (!filter.kind || name_of(*filter.kind) == kind) && query.name.value_or(name) == name &&
           scope.covers(screen_id);
}

void Roster::apply(const std::string& key, const std::optional<std::string>& value) {
    const std::string rest = key.substr(key.find('/') + 1);
    const std::unique_lock lock(mutex_);
    if (key.starts_with(prefix::entries)) {
        erase_entry(rest);
        if (value) {
            put_entry(rest, *value);
        }
    } else if (key.starts_with(prefix::live)) {
        peers_[rest].load = value ? Json::parse(*value) : Json();
    } else if (key.starts_with(prefix::hosts)) {
        const Json record = value ? Json::parse(*value) : Json();
        Peer& peer = peers_[rest];
        peer = {rest, text_or_empty(record["address"]), text_or_empty(record["mark"]), peer.load};
    }
}

void Roster::put_entry(const std::string& id, const std::string& text) {
    const Json json = Json::parse(text);
    const bool screen = is_id(id, "scr");
    const Collection screens = json["state"] == "deleted" ? Collection::DeletedScreens : Collection::Screens;
    Entry made{.collection = screen ? screens : Collection::Templates,
               .id = id,
               .host = text_or_empty(json["host"]),
               .cursor = cursor_of(json),
               .name = text_or_empty(json["name"]),
               .state = text_or_empty(json["state"]),
               .kind = text_or_empty(json["kind"]),
               .screen_id = screen ? id : text_or_empty(json["source_screen_id"]),
               .text = text};
    for (const auto& [name, value] : json["labels"].members()) {
        made.labels[name] = value.as_string();
    }
    const Entry& entry = entries_[id] = std::move(made);
    Index& index = collections_.at(entry.collection);
    index.by_cursor[entry.cursor] = &entry;
    index.by_name.emplace(entry.name, &entry);
}

void Roster::erase_entry(const std::string& id) {
    if (const auto node = entries_.extract(id)) {
        const Entry& entry = node.mapped();
        Index& index = collections_.at(entry.collection);
        index.by_cursor.erase(entry.cursor);
        index.by_name.erase(std::find_if(index.by_name.lower_bound(entry.name), index.by_name.end(),
                                         [&](const auto& named) { return named.second->id == id; }));
    }
}

std::vector<std::string> Roster::keys() const {
    const std::shared_lock lock(mutex_);
    std::vector<std::string> keys;
    for (const auto& [name, peer] : peers_) {
        keys.insert(keys.end(), {prefix::hosts + name, prefix::live + name});
    }
    for (const auto& [id, entry] : entries_) {
        keys.push_back(prefix::entries + id);
    }
    return keys;
}

std::vector<Peer> Roster::hosts() const {
    const std::shared_lock lock(mutex_);
    std::vector<Peer> hosts;
    for (const auto& [name, peer] : peers_) {
        if (!peer.address.empty()) {
            hosts.push_back(peer);
        }
    }
    return hosts;
}

const Peer* Roster::find_host(const std::string& name) const {
    const auto found = peers_.find(name);
    return found != peers_.end() && !found->second.address.empty() ? &found->second : nullptr;
}

const Peer* Roster::find_by_mark(const std::string& id) const {
    const std::string mark = mark_of(id);
    const auto found =
        std::ranges::find_if(peers_, [&](const auto& named) { return named.second.mark == mark; });
    return found != peers_.end() ? find_host(found->first) : nullptr;
}

const Peer* Roster::find_owner(const Entry& entry) const {
    return entry.host.empty() ? find_by_mark(entry.id) : find_host(entry.host);
}

std::optional<Peer> Roster::host_named(const std::string& name) const {
    const std::shared_lock lock(mutex_);
    return copy_of(find_host(name));
}

std::optional<Peer> Roster::owner_of(const std::string& id) const {
    const std::shared_lock lock(mutex_);
    const auto entry = entries_.find(id);
    return copy_of(entry != entries_.end() ? find_owner(entry->second) : find_by_mark(id));
}

bool Roster::is_listed_on(const std::string& id, const std::string& host) const {
    const std::shared_lock lock(mutex_);
    const auto entry = entries_.find(id);
    return entry != entries_.end() && entry->second.host == host;
}

std::vector<Peer> Roster::places_for(const std::string& image) const {
    std::vector<Peer> places = hosts();
    std::erase_if(places, [&](const Peer& peer) {
        const std::vector<Json> images = peer.load["images"].items();
        return peer.load["state"] != "up" || std::ranges::find(images, Json(image)) == images.end() ||
               peer.load["screens"].as_int() >= peer.load["max_screens"].as_int();
    });
    std::ranges::stable_sort(places, std::greater(), [](const Peer& peer) {
        return std::pair(peer.load["problem"].is_null(), room_of(peer));
    });
    return places;
}

screens::Page<Json> Roster::list(const screens::Scope& scope, const Query& query) const {
    const std::shared_lock lock(mutex_);
    const auto& order = collections_.at(query.collection).by_cursor;
    std::vector<Json> found;
    for (auto at = query.after ? order.upper_bound(*query.after) : order.begin();
         at != order.end() && std::ssize(found) <= query.filter.limit; ++at) {
        const Entry& entry = *at->second;
        const Peer* owner = entry.matches(scope, query) ? find_owner(entry) : nullptr;
        if (owner == nullptr) {
            continue;
        }
        const Json& json = found.emplace_back(Json::parse(entry.text));
        for (const auto& [part, condition] : (owner->is_live() ? Json() : json["health"]).members()) {
            json["health"].set(part, part == "observed_at" ? Json() : Json("down"));
        }
    }
    return screens::Page<Json>::of(std::move(found), query.filter.limit);
}

bool Roster::is_named_elsewhere(Collection collection, const std::string& name,
                                const std::string& mark) const {
    const std::shared_lock lock(mutex_);
    const auto [first, last] = collections_.at(collection).by_name.equal_range(name);
    return std::any_of(first, last, [&](const auto& named) {
        const Peer* owner = find_owner(*named.second);
        return owner != nullptr && owner->mark != mark;
    });
}

std::int64_t Roster::count(Collection collection) const {
    const std::shared_lock lock(mutex_);
    return std::ranges::count_if(collections_.at(collection).by_cursor,
                                 [&](const auto& placed) { return find_owner(*placed.second) != nullptr; });
}

}  // namespace screenhost::fleet
