#include "fleet/sharing.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"

namespace screenhost::fleet {

using Version = store::Versions::Entry;

Json Sharing::record_of(const Version& entry) {
    const std::optional<Json> row = rows_.read(entry.name);
    return row ? Json::object({{"name", entry.name}, {"version", entry.version}, {"row", *row}}) : Json();
}

Json Sharing::open(const std::string& name, const std::string& sealed) const {
    const std::optional<std::string> text = unseal(key_, sealed);
    Json record = text ? Json::parse(*text) : Json();
    if (record["name"] != name) {
        throw Error(
            Code::InvalidArgument,
            fmt::format("This host's fleet.key does not open '{}' in etcd. Give it the fleet's.", name));
    }
    return record;
}

void Sharing::prepare_to_join(const Etcd::Contents& contents) {
    for (const Version& entry : versions_.all()) {
        const Json ours = rows_.read(entry.name).value_or(Json::object());
        const auto found = contents.find(entry.name);
        const bool person = entry.name.starts_with("users/");
        if (ours.is_null()) {
            // What this host deleted while it stood alone was not the fleet's.
            versions_.erase(entry.name);
        } else if (found != contents.end() && (person || entry.name.starts_with("secrets/"))) {
            const Json record = open(entry.name, found->second);
            const Json theirs = record["row"];
            const std::string what = fmt::format("a {} named '{}'", person ? "person" : "secret",
                                                 entry.name.substr(entry.name.find('/') + 1));
            if (theirs.is_null() && record["version"].as_int() >= entry.version) {
                throw Error(Code::InvalidArgument,
                            "The fleet has deleted " + what +
                                ", and this host has one. Delete it here, or set it again.");
            }
            if (!theirs.is_null() && (theirs["id"] != ours["id"] || theirs["sealed"] != ours["sealed"] ||
                                      theirs["screen_ids"] != ours["screen_ids"])) {
                throw Error(Code::InvalidArgument,
                            "The fleet and this host each have " + what + ". Delete one of them.");
            }
        }
    }
}

void Sharing::load(const Etcd::Contents& contents) {
    for (const Version& entry : versions_.all()) {
        if (!contents.contains(entry.name)) {
            versions_.set_pending(entry, true);
        }
    }
    // People come before their sign-ins.
    for (auto at = contents.rbegin(); at != contents.rend(); ++at) {
        if (SharedRows::is_name(at->first)) {
            take(at->first, at->second);
        }
    }
}

void Sharing::take(const std::string& name, const std::string& sealed) {
    apply(open(name, sealed), Source::Etcd);
}

void Sharing::apply(const Json& record, Source source) {
    const std::string name = record["name"].as_string();
    const std::int64_t version = record["version"].as_int();
    bool changed = false;
    context_.store.database.transaction([&] {
        const Version ours = versions_.find(name).value_or(Version());
        // Of two changes in one millisecond, all hosts pick the same.
        const auto theirs = std::pair(version, record["row"].canonical());
        const auto own = std::pair(ours.version, rows_.read(name).value_or(Json::array()).canonical());
        changed = theirs > own;
        if (changed) {
            rows_.write(name, record["row"]);
            // What a host has brought goes to etcd from here too, in case that host never returns.
            versions_.put({name, version, 0, source == Source::Host});
        } else if (source == Source::Etcd && ours.pending != (theirs < own)) {
            versions_.set_pending(ours, theirs < own);
        }
    });
    if (changed) {
        context_.store.database.sync();
    }
}

void Sharing::send(Etcd& etcd) {
    const std::scoped_lock lock(sending_);
    for (;;) {
        const std::vector<Version> pending = versions_.pending(Etcd::max_changes);
        if (pending.empty()) {
            return;
        }
        std::vector<Etcd::Change> changes;
        for (const Version& entry : pending) {
            if (const Json record = record_of(entry); !record.is_null()) {
                changes.push_back({entry.name, seal(key_, record.dump()),
                                   entry.name.starts_with("sessions/")
                                       ? etcd.lease_for(screens::SignIn::session_life)
                                       : ""});
            } else {
                spdlog::warn("The fleet does not get {}, since this host's secrets key does not open it",
                             entry.name);
            }
        }
        etcd.write(changes);
        for (const Version& entry : pending) {
            versions_.set_pending(entry, false);
        }
    }
}

std::optional<Sharing::Parcel> Sharing::parcel_after(std::int64_t position) {
    const std::vector<Version> made = versions_.made_here_after(position, Etcd::max_changes);
    if (made.empty()) {
        return std::nullopt;
    }
    const Json records = Json::array_of(made, [&](const Version& entry) { return record_of(entry); });
    return Parcel{to_base64(seal(key_, records.dump())), made.back().position};
}

std::string Sharing::digest_of_credentials() {
    Json versions = Json::object();
    for (const Version& entry : versions_.all()) {
        if (!entry.name.starts_with("secrets/")) {
            versions.set(entry.name, entry.version);
        }
    }
    return sha256_hex(versions.canonical());
}

// It is a list, so that a host which knows only lists of records fails on it, and does not seem to agree.
std::string Sharing::comparison_parcel() {
    return to_base64(seal(key_, Json::array({Json::object({{"digest", digest_of_credentials()}})}).dump()));
}

void Sharing::take_parcel(const std::string& sealed) {
    const std::optional<std::string> text = unseal(key_, from_base64(sealed));
    if (!text) {
        throw screens::unauthenticated("unknown", "Only this fleet's hosts can call this.");
    }
    for (const Json& record : Json::parse(*text).items()) {
        if (record.has("digest")) {
            if (record["digest"] != digest_of_credentials()) {
                throw unavailable("This host has other keys or people.");
            }
        } else if (!record.is_null()) {
            apply(record, Source::Host);
        }
    }
}

}  // namespace screenhost::fleet
