#include "fleet/watcher.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "fleet/claims.hpp"

namespace screenhost::fleet {

Watcher::Watcher(const screens::Context& context, const std::string& address, Etcd& etcd, Roster& roster,
                 CredentialSync& sync, Publisher& publisher)
    : instance(context.store.setting(store::setting::instance, random_text(8))),
      context_(context),
      record_(Json::object(
          {{"address", address}, {"mark", context.settings.id_mark}, {"fleet", sync.fleet_id()}})),
      etcd_(etcd),
      roster_(roster),
      sync_(sync),
      publisher_(publisher) {
    if (const std::string kept = context.store.read_setting(store::setting::fleet_hosts); !kept.empty()) {
        for (const auto& [host, record] : Json::parse(kept).members()) {
            roster.apply(prefix::hosts + host, record.dump());
        }
    }
    roster.apply(prefix::hosts + name_, record_.dump());
}

void Watcher::run() {
    const ScopeGuard ended([this] {
        watching_ = false;
        has_failed_ = has_failed_ || std::uncaught_exceptions() > 0;
        changed.notify();
    });
    // Hosts join one at a time. Otherwise two could add people of the same name, and neither would notice.
    std::optional<ScopeGuard> join_lock;
    if (!joined_) {
        const Etcd::Lease lease = etcd_.grant(30s);
        join_lock.emplace([this, lease] { etcd_.revoke(lease); });
        if (etcd_.claim({"joining", name_, lease}).holder.value_or(name_) != name_) {
            return;
        }
    }
    Etcd::WatchHandlers handlers;
    handlers.load = [&](const Etcd::Contents& contents) {
        load(contents);
        join_lock.reset();
    };
    handlers.change = [this](const Etcd::Change& change) { on_change(change); };
    handlers.reached = [this](Etcd::Revision revision) {
        reached_ = revision;
        watching_ = true;
        changed.notify();
    };
    // The watch times out after `lease_life` of silence. A working one delivers this host's own heartbeats.
    etcd_.watch(handlers, lease_life);
}

bool Watcher::await(Etcd::Revision revision, const std::stop_token& stop) {
    changed.wait(Budget(2s, stop), [&] { return reached_ >= revision || !watching_; });
    return reached_ >= revision;
}

void Watcher::refuse_clashes(const Etcd::Contents& contents) const {
    for (const auto& [key, value] : contents) {
        if (!key.starts_with(prefix::hosts)) {
            continue;
        }
        const std::string host = key.substr(prefix::hosts.size());
        const Json record = Json::parse(value);
        const auto live = contents.find(prefix::live + host);
        const char* clash = nullptr;
        if (record["fleet"] != record_["fleet"]) {
            clash = "has another fleet.key";
        } else if (host != name_ && record["mark"] == record_["mark"]) {
            clash = "has this host's data. If it is gone for good, remove it from the fleet";
        } else if (host == name_ && live != contents.end() &&
                   Json::parse(live->second)["instance"] != instance) {
            clash = "is another server. Stop that one, or choose another --fleet-name";
        }
        if (clash != nullptr) {
            throw Error(Code::InvalidArgument, fmt::format("The fleet's host '{}' {}.", host, clash));
        }
    }
}

void Watcher::load(const Etcd::Contents& contents) {
    ScopeGuard refuse([this] { refused_ = true; });
    refuse_clashes(contents);
    if (!joined_) {
        sync_.prepare_to_join(contents);
    }
    sync_.load(contents);
    refuse.dismiss();
    refused_ = false;
    if (!joined_) {
        sync_.send(etcd_);
        claim_earlier_creates(context_, etcd_);
        context_.store.put_setting(store::setting::fleet, "joined");
        joined_ = true;
    }

    std::vector<std::string> own_entries;
    for (const auto& [key, value] : contents) {
        if (!is_own({key, value})) {
            roster_.apply(key, value);
        } else if (key.starts_with(prefix::entries)) {
            own_entries.push_back(key);
        }
    }
    // If etcd lacks this host's record, it is new and may lack other hosts' too. Keep those in the roster.
    const bool has_all_hosts = contents.contains(prefix::hosts + name_);
    for (const std::string& key : roster_.keys()) {
        if (!contents.contains(key) && !is_own({key}) && (has_all_hosts || !key.starts_with(prefix::hosts))) {
            roster_.apply(key, std::nullopt);
        }
    }
    etcd_.write({{prefix::hosts + name_, record_.dump()}});
    on_hosts_changed();
    publisher_.start_over(own_entries);
    spdlog::info("In the fleet as {}", name_);
}

void Watcher::on_change(const Etcd::Change& change) {
    if (is_shared_row(change.key)) {
        if (change.value) {
            sync_.apply_from_etcd(change.key, *change.value);
        }
    } else if (!is_own(change)) {
        roster_.apply(change.key, change.value);
    } else if (change.key.starts_with(prefix::entries) && !change.value) {
        // Republish our deleted entry. Another host may have deleted it while this host was out of the fleet.
        publisher_.mark_unpublished(change.key);
    }
    if (change.key.starts_with(prefix::hosts)) {
        on_hosts_changed();
    }
}

// Whether the change is to this host's own data, which the roster gets directly and never from etcd.
bool Watcher::is_own(const Etcd::Change& change) const {
    if (!change.key.starts_with(prefix::entries)) {
        return change.key == prefix::hosts + name_ || change.key == prefix::live + name_;
    }
    return roster_.is_listed_on(change.key.substr(prefix::entries.size()), name_) ||
           (change.value && Json::parse(*change.value)["host"] == name_);
}

void Watcher::on_hosts_changed() {
    Json others = Json::object();
    for (const Peer& peer : roster_.hosts()) {
        if (peer.name != name_) {
            others.set(peer.name, Json::object({{"address", peer.address}, {"mark", peer.mark}}));
        }
    }
    context_.store.put_setting(store::setting::fleet_hosts, others.dump());

    // Have the publisher delete the entries of removed hosts from etcd. A host writes its record before its
    // entries, so an entry with no known owner must belong to a removed host.
    for (const std::string& key : roster_.keys()) {
        if (key.starts_with(prefix::entries) && !roster_.owner_of(key.substr(prefix::entries.size()))) {
            publisher_.mark_unpublished(key);
        }
    }
}

}  // namespace screenhost::fleet
