#include "fleet/credential_sync.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "store/columns.hpp"
#include "store/values.hpp"

namespace screenhost::fleet {
namespace {

using Version = store::Versions::Entry;

struct ValueToJson {
    Json operator()(std::monostate /*none*/) const { return {}; }
    Json operator()(const store::Blob& blob) const { return blob.bytes; }
    Json operator()(const auto& value) const { return value; }
};

template <typename Row>
Json row_json(std::optional<Row> row) {
    if (!row) {
        return {};
    }
    Json json = Json::object();
    store::columns(*row, [&](const char* name, const auto& field) {
        json.set(name, std::visit(ValueToJson(), store::to_value(field)));
    });
    return json;
}

template <typename Row>
Row row_of(const Json& json) {
    Row row;
    store::columns(row, [&]<typename Field>(const char* name, Field& field) {
        const Json given = json[name];
        store::Value value;
        if (given.is_int()) {
            value = given.as_int();
        } else if (given.is_string()) {
            value = std::is_same_v<Field, store::Blob> ? store::Value(store::Blob{given.as_string()})
                                                       : store::Value(given.as_string());
        }
        store::from_value(value, field);
    });
    return row;
}

std::pair<std::string, std::string> table_and_id(const std::string& name) {
    const std::size_t slash = name.find('/');
    return {name.substr(0, slash), name.substr(slash + 1)};
}

/// Returns a shared row as JSON, or JSON null if it does not exist. A secret's value is decrypted. Returns
/// nullopt for a secret that this host cannot decrypt.
std::optional<Json> read_row(screens::Service& service, const std::string& name) {
    store::Store& store = service.context.store;
    const auto [table, id] = table_and_id(name);
    if (table == "keys") {
        return row_json(store.keys.find(id));
    }
    if (table != "secrets") {
        return table == "users" ? row_json(store.user_by_name(id)) : row_json(store.sessions.find(id));
    }
    std::optional<store::SecretRow> secret = store.secrets.find(id);
    if (secret) {
        const std::optional<std::string> value = service.secrets.open(*secret);
        if (!value) {
            return std::nullopt;
        }
        secret->sealed.bytes = *value;
    }
    return row_json(secret);
}

/// A null `row` deletes the row.
void write_row(screens::Service& service, const std::string& name, const Json& row) {
    store::Store& store = service.context.store;
    const auto [table, id] = table_and_id(name);
    if (table == "keys") {
        store.keys.put(row_of<store::Key>(row));
    } else if (table == "users") {
        if (const std::optional<store::User> old = store.user_by_name(id)) {
            store.users.erase(old->id);
            // A new password ends the person's sessions, even those begun here before the change arrived.
            if (row["password_hash"] != old->password_hash) {
                store.end_sessions_of(old->id);
            }
        }
        if (!row.is_null()) {
            store.users.put(row_of<store::User>(row));
        }
    } else if (row.is_null()) {
        table == "sessions" ? store.sessions.erase(id) : store.secrets.erase(id);
    } else if (table == "sessions") {
        store.sessions.put(row_of<store::Session>(row));
    } else {
        const auto secret = row_of<store::SecretRow>(row);
        service.secrets.put(secret, secret.sealed.bytes);
    }
}

}  // namespace

bool is_shared_row(const std::string& name) {
    const std::string table = table_and_id(name).first;
    return table == "keys" || table == "users" || table == "sessions" || table == "secrets";
}

std::string CredentialSync::fleet_id() const {
    return "org_" + secret_hash("organization " + key_).substr(0, 20);
}

Json CredentialSync::record_of(const Version& entry) {
    const std::optional<Json> row = read_row(service_, entry.name);
    return row ? Json::object({{"name", entry.name}, {"version", entry.version}, {"row", *row}}) : Json();
}

Json CredentialSync::open(const std::string& name, const std::string& sealed) const {
    const std::optional<std::string> text = unseal(key_, sealed);
    Json record = text ? Json::parse(*text) : Json();
    if (record["name"] != name) {
        throw Error(
            Code::InvalidArgument,
            fmt::format("This host's fleet.key does not open '{}' in etcd. Give it the fleet's.", name));
    }
    return record;
}

void CredentialSync::prepare_to_join(const Etcd::Contents& contents) {
    for (const Version& entry : versions_.all()) {
        const Json ours = read_row(service_, entry.name).value_or(Json::object());
        const auto found = contents.find(entry.name);
        const bool person = entry.name.starts_with("users/");
        if (ours.is_null()) {
            // A deletion from before this host joined must not delete the fleet's row of the same name.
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

void CredentialSync::load(const Etcd::Contents& contents) {
    for (const Version& entry : versions_.all()) {
        if (!contents.contains(entry.name)) {
            versions_.set_pending(entry, true);
        }
    }
    // Go in reverse order, so that users/ is applied before the sessions/ that refer to those users.
    for (auto at = contents.rbegin(); at != contents.rend(); ++at) {
        if (is_shared_row(at->first)) {
            apply_from_etcd(at->first, at->second);
        }
    }
}

void CredentialSync::apply_from_etcd(const std::string& name, const std::string& sealed) {
    apply(open(name, sealed), Source::Etcd);
}

void CredentialSync::apply(const Json& record, Source source) {
    const std::string name = record["name"].as_string();
    const std::int64_t version = record["version"].as_int();
    bool changed = false;
    service_.context.store.database.transaction([&] {
        const Version ours = versions_.find(name).value_or(Version());
        // Versions are times in ms. Ties are broken by content, so that all hosts pick the same winner.
        const auto theirs = std::pair(version, record["row"].canonical());
        const auto own =
            std::pair(ours.version, read_row(service_, name).value_or(Json::array()).canonical());
        changed = theirs > own;
        if (changed) {
            write_row(service_, name, record["row"]);
            // Queue a change sent directly by a host for etcd too, in case that host never reconnects.
            versions_.put({name, version, 0, source == Source::Host});
        } else if (source == Source::Etcd && ours.pending != (theirs < own)) {
            versions_.set_pending(ours, theirs < own);
        }
    });
    if (changed) {
        service_.context.store.database.sync();
    }
}

void CredentialSync::send(Etcd& etcd) {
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

std::optional<CredentialSync::Batch> CredentialSync::batch_after(std::int64_t position) {
    const std::vector<Version> made = versions_.made_here_after(position, Etcd::max_changes);
    if (made.empty()) {
        return std::nullopt;
    }
    const Json records = Json::array_of(made, [&](const Version& entry) { return record_of(entry); });
    return Batch{to_base64(seal(key_, records.dump())), made.back().position};
}

std::string CredentialSync::digest_of_credentials() {
    Json versions = Json::object();
    for (const Version& entry : versions_.all()) {
        if (!entry.name.starts_with("secrets/")) {
            versions.set(entry.name, entry.version);
        }
    }
    return sha256_hex(versions.canonical());
}

// The digest is wrapped in a list so that a host with an older version, which expects a list of records,
// fails on it instead of appearing to agree.
std::string CredentialSync::comparison_batch() {
    return to_base64(seal(key_, Json::array({Json::object({{"digest", digest_of_credentials()}})}).dump()));
}

void CredentialSync::apply_batch(const std::string& sealed) {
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
