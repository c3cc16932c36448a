#include "fleet/member.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "fleet/load.hpp"

namespace screenhost::fleet {
namespace {

constexpr Seconds beat_interval{2};
/// A host that has been silent for so long is down.
constexpr Seconds lease_life{8};
constexpr Millis share_interval{500};
constexpr Millis retry_interval{250};

std::string read_fleet_key(const Options& options) {
    std::string key = boost::trim_copy(read_file(options.folder / "fleet.key"));
    if (key.size() < 32) {
        throw Error(Code::InvalidArgument, "fleet.key must hold at least 32 random characters.");
    }
    return key;
}

}  // namespace

void check_options(const Options& options) {
    std::for_each(options.etcd.begin(), options.etcd.end(), etcd_address);
    if (options.address.empty()) {
        throw Error(Code::InvalidArgument,
                    "A host of a fleet needs --fleet-address, where the others reach it.");
    }
    split_address(options.address);
    const Certificates certificates(options.folder);
    read_fleet_key(options);
}

Member::Member(const Options& options, screens::Service& service, Describe describe)
    : Member(options, read_fleet_key(options), service, std::move(describe)) {}

Member::Member(const Options& options, const std::string& key, screens::Service& service, Describe describe)
    : name(service.context.settings.host_name.value()),
      mark(service.context.settings.id_mark),
      organization_id("org_" + secret_hash("organization " + key).substr(0, 20)),
      wires(options.folder),
      sharing(service, key),
      service_(service),
      record_(
          Json::object({{"address", options.address}, {"mark", mark}, {"fleet", organization_id}}).dump()),
      trust_(service, options.cut_off_limit),
      etcd_(wires, options.etcd, leaving_.get_token()),
      publisher_(roster, service.context.steady, std::move(describe)),
      credential_push_(wires, sharing, service.context.store.versions.shared_until(), leaving_.get_token()),
      measured_(measure_host(service)) {
    // With these, calls find their way after a restart while etcd is down.
    if (const std::string kept = service.context.store.read_setting(store::setting::fleet_hosts);
        !kept.empty()) {
        for (const auto& [host, record] : Json::parse(kept).members()) {
            roster.apply(prefix::hosts + host, record.dump());
        }
    }
    roster.apply(prefix::hosts + name, record_);
    load_record();
    publisher_.refresh();
    service.registry.is_named_elsewhere = [this](const std::string& wanted) {
        return roster.is_named_elsewhere(Collection::Screens, wanted, mark);
    };
    repeat("follow the fleet", 2 * retry_interval, [this] { follow(); });
    repeat("stay in the fleet", retry_interval, [this] { beat(); });
    repeat("tell the fleet", share_interval, [this] { share(); });
    repeat("tell the hosts", share_interval, [this] { tell_hosts(CredentialPush::Whom::All); });
    repeat("compare keys with the hosts", beat_interval, [this] { renew_trust(); });
    // So that the first calls are not refused for nothing.
    contact_.progress.wait(Budget(3s), [this] { return has_quorum() || refused_ || has_failed_; });
}

void Member::repeat(const std::string& what, Millis interval, std::function<void()> chore) {
    threads_.push_back(keep_doing(what, 0ms, [this, interval, chore = std::move(chore)] {
        const ScopeGuard rest([this, due = pacer_.now() + interval] { pacer_.rest_until(due); });
        chore();
    }));
}

Member::~Member() {
    const bool in_touch = has_quorum();
    // First, so that none of them logs the failure of its call to etcd.
    for (std::jthread& thread : threads_) {
        thread.request_stop();
    }
    leaving_.request_stop();
    threads_.clear();
    service_.registry.is_named_elsewhere = nullptr;
    if (in_touch) {
        const ScopeGuard leave_at_once([this] { etcd_.revoke(contact_.lease()); });
    }
}

void Member::require_joined() const {
    if (refused_ || !joined_) {
        throw unavailable("This host has not joined its fleet. Its log says why.");
    }
}

bool Member::is_own_entry(const std::string& key) const {
    return key.starts_with(prefix::entries) && mark_of(key) == mark;
}

void Member::follow() {
    const ScopeGuard lost([this] {
        contact_.following = false;
        has_failed_ = has_failed_ || std::uncaught_exceptions() > 0;
        contact_.progress.notify();
    });
    // Hosts join one at a time, or two could each miss that the other has a person of the same name.
    std::optional<ScopeGuard> turn;
    if (!joined_) {
        const Etcd::Lease lease = etcd_.grant(30s);
        turn.emplace([this, lease] { etcd_.revoke(lease); });
        if (etcd_.claim({"joining", name, lease}).holder.value_or(name) != name) {
            return;
        }
    }
    Etcd::Follower follower;
    follower.load = [&](const Etcd::Contents& contents) {
        load(contents);
        turn.reset();
    };
    follower.change = [this](const Etcd::Change& change) {
        if (!SharedRows::is_name(change.key)) {
            take(change.key, change.value);
        } else if (change.value) {
            sharing.take(change.key, *change.value);
        }
        if (change.key.starts_with(prefix::hosts)) {
            remember_hosts();
            drop_orphans();
        } else if (is_own_entry(change.key) && !change.value) {
            // Another host may have taken it for an orphan, just before this one came back.
            publisher_.mark_unpublished(change.key);
        }
    };
    follower.reached = [this](Etcd::Revision revision) { contact_.reach(revision); };
    // This host's own beats come back to it.
    etcd_.follow(follower, lease_life);
}

void Member::join() {
    sharing.send(etcd_);
    store::Store& store = service_.context.store;
    // Only the keys of creates, and of other operations, are kept for hours.
    claims_.adopt(store.idempotency_beyond(service_.context.clock.now() + 10min));
    store.put_setting(store::setting::fleet, "joined");
    joined_ = true;
}

void Member::refuse_clashes(const Etcd::Contents& contents) const {
    for (const auto& [key, value] : contents) {
        if (!key.starts_with(prefix::hosts)) {
            continue;
        }
        const std::string host = key.substr(prefix::hosts.size());
        const Json record = Json::parse(value);
        const char* clash = nullptr;
        if (record["fleet"] != organization_id) {
            clash = "has another fleet.key";
        } else if (host != name && record["mark"] == mark) {
            clash = "has this host's data. If it is gone for good, remove it from the fleet";
        } else if (const auto live = contents.find(prefix::live + host);
                   host == name && live != contents.end() &&
                   Json::parse(live->second)["instance"] != instance_) {
            clash = "is another server. Stop that one, or choose another --fleet-name";
        }
        if (clash != nullptr) {
            throw Error(Code::InvalidArgument, fmt::format("The fleet's host '{}' {}.", host, clash));
        }
    }
}

void Member::load(const Etcd::Contents& contents) {
    ScopeGuard refuse([this] {
        refused_ = true;
        contact_.progress.notify();
    });
    refuse_clashes(contents);
    if (!joined_) {
        sharing.prepare_to_join(contents);
    }
    sharing.load(contents);
    refuse.dismiss();
    refused_ = false;
    if (!joined_) {
        join();
    }

    std::vector<std::string> own;
    for (const auto& [key, value] : contents) {
        take(key, value);
        if (is_own_entry(key)) {
            own.push_back(key);
        }
    }
    // An etcd that lacks this host is new, and the others may not have come back to it yet.
    const bool is_complete = contents.contains(prefix::hosts + name);
    for (const std::string& key : roster.keys()) {
        if (!contents.contains(key) && (is_complete || !key.starts_with(prefix::hosts))) {
            take(key, std::nullopt);
        }
    }
    etcd_.write({{prefix::hosts + name, record_}});
    remember_hosts();
    drop_orphans();
    publisher_.start_over(own);
    spdlog::info("In the fleet as {}", name);
}

// What etcd has of this host is at best as new as the roster.
void Member::take(const std::string& key, const std::optional<std::string>& value) {
    if (!is_own_entry(key) && key != prefix::hosts + name && key != prefix::live + name) {
        roster.apply(key, value);
    }
}

void Member::remember_hosts() {
    Json hosts = Json::object();
    for (const Peer& peer : roster.hosts()) {
        if (peer.name != name) {
            hosts.set(peer.name, Json::object({{"address", peer.address}, {"mark", peer.mark}}));
        }
    }
    service_.context.store.put_setting(store::setting::fleet_hosts, hosts.dump());
}

// A host writes its record before its entries, so these are of one that has been removed.
void Member::drop_orphans() {
    for (const std::string& key : roster.keys()) {
        if (key.starts_with(prefix::entries) && !roster.owner_of(key)) {
            publisher_.mark_unpublished(key);
        }
    }
}

bool Member::catch_up() try {
    const auto asked_at = Budget::Steady::now();
    // Calls that wait here share one question to etcd.
    const std::scoped_lock lock(catching_up_);
    if (const auto now = Budget::Steady::now(); caught_up_at_ < asked_at) {
        if (!has_quorum() || !contact_.await(etcd_.revision(), closing())) {
            return false;
        }
        caught_up_at_ = now;
    }
    return true;
} catch (const Error&) {
    contact_.beating = false;
    return false;
}

Etcd::Change Member::load_record() {
    const std::scoped_lock lock(measuring_);
    Etcd::Change record{prefix::live + name, with_load(measured_, service_).set("instance", instance_).dump(),
                        contact_.lease()};
    roster.apply(record.key, record.value);
    return record;
}

void Member::beat() {
    const Budget interval(beat_interval, leaving_.get_token());
    const Time next_beat = pacer_.now() + beat_interval;
    ScopeGuard lost([this] { contact_.beating = false; });
    Json measured = measure_host(service_);
    {
        const std::scoped_lock lock(measuring_);
        measured_ = std::move(measured);
    }
    Etcd::Change record = load_record();
    if (!contact_.progress.wait(interval, [this] { return contact_.following.load(); })) {
        return;
    }
    if (record.lease.empty() || !etcd_.renew(record.lease)) {
        record.lease = etcd_.grant(lease_life);
        contact_.set_lease(record.lease);
    }
    etcd_.write({record});
    lost.dismiss();
    trust_.renew();
    contact_.beating = true;
    contact_.progress.notify();
    pacer_.rest_until(next_beat);
}

// Without etcd, a host has missed no revocation only if every other host has the same keys and people.
void Member::renew_trust() {
    if (joined_ && !has_quorum() && credential_push_.all_agree(other_hosts())) {
        trust_.renew();
    }
}

void Member::share() {
    const bool owes = publisher_.refresh();
    try {
        if (has_quorum()) {
            sharing.send(etcd_);
            if (owes) {
                publisher_.send(etcd_, load_record());
            }
            return;
        }
    } catch (const Error& error) {
        spdlog::warn("Cannot tell the fleet: {}", error.what());
        contact_.beating = false;
    }
    tell_hosts(CredentialPush::Whom::Answering);
}

std::vector<Peer> Member::other_hosts() const {
    std::vector<Peer> others = roster.hosts();
    std::erase_if(others, [&](const Peer& peer) { return peer.name == name; });
    return others;
}

void Member::tell_hosts(CredentialPush::Whom whom) {
    credential_push_.deliver(joined_ ? other_hosts() : std::vector<Peer>(), whom);
}

}  // namespace screenhost::fleet
