#include "screens/access/credentials.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/text.hpp"

namespace screenhost::screens {
namespace {

constexpr std::string_view key_prefix = "shk_";
constexpr std::size_t key_random_length = 40;

void check_credential_name(const std::string& name) {
    const bool has_control = std::ranges::any_of(name, [](unsigned char c) { return std::iscntrl(c); });
    if (name.empty() || name.starts_with(' ') || name.ends_with(' ') || has_control ||
        valid_utf8(name) != name || count_characters(name) > 100) {
        throw invalid("name", Problem::Malformed,
                      "A name is one line of 1 to 100 characters, with no space at either end.");
    }
}

std::string checked_password_hash(const std::string& password) {
    if (password.size() < 8 || password.size() > 1024) {
        throw invalid("password", Problem::OutOfRange, "A password is 8 to 1024 characters long.");
    }
    return password_hash(password);
}

}  // namespace

Error unauthenticated(const std::string& reason, const std::string& message) {
    return Error(Code::Unauthenticated, message).with("reason", reason);
}

std::string Credentials::create_key(store::Key& key) {
    check_credential_name(key.name);
    if (key.permissions.empty()) {
        throw invalid("permissions", Problem::Required,
                      "A key needs at least one of: " + list_names<Permission>() + ".");
    }
    for (const std::string& id : key.screen_ids.value_or(std::set<std::string>())) {
        if (!store_.may_know_screen(id)) {
            throw invalid("screen_ids", Problem::Malformed,
                          fmt::format("There is no screen '{}'.", clip(id, 40)));
        }
    }
    key.created_at = clock_.now();
    if (key.expires_at && *key.expires_at <= key.created_at) {
        throw invalid("expires_at", Problem::OutOfRange, "The key's expiry is in the past.");
    }
    std::string secret = std::string(key_prefix) + random_text(key_random_length);
    key.id = new_id("key");
    key.hash = secret_hash(secret);
    store_.keys.put(key);
    store_.database.sync();
    return secret;
}

store::Key Credentials::revoke_key(const std::string& id_or_name) {
    std::vector<store::Key> keys = store_.all_keys();
    std::erase_if(keys, [&](const store::Key& key) {
        return key.id != id_or_name && (key.name != id_or_name || key.revoked_at);
    });
    if (keys.size() != 1) {
        throw Error(Code::NotFound,
                    fmt::format(keys.empty() ? fmt::runtime("There is no key '{}'. List the keys for its id.")
                                             : fmt::runtime("Several keys are named '{}'. Give the id."),
                                clip(id_or_name, 100)));
    }
    store::Key& key = keys.front();
    key.revoked_at = key.revoked_at.value_or(clock_.now());
    store_.keys.put(key);
    store_.database.sync();
    return key;
}

void Credentials::require_trusted() const {
    if (steady_.now() >= trusted_until_.load()) {
        throw unavailable(
            "This host has been cut off from its fleet for too long to know which keys and sign-ins still "
            "hold. Use another host, or wait until this one is back in touch.")
            .with("reason", "cut_off")
            .retry_after(5s);
    }
}

Caller Credentials::authenticate_key(std::string_view secret) {
    if (secret.empty()) {
        throw unauthenticated("missing", "No API key was sent. Send the header 'Authorization: Bearer KEY'.");
    }
    const auto began = Budget::Steady::now();
    Caller caller = caller_of(store_.key_by_hash(secret_hash(secret)));
    caller.authenticated_at = began;
    return caller;
}

Caller Credentials::authenticate_session(std::string_view token) {
    const auto began = Budget::Steady::now();
    Caller caller = caller_of(store_.sessions.find(secret_hash(token)));
    caller.authenticated_at = began;
    return caller;
}

Caller Credentials::stand_in_for(const Actor& actor) {
    const auto began = Budget::Steady::now();
    Caller caller{actor, {Permission::Network}, Scope::whole_server()};
    if (actor.type != store::ActorType::Person) {
        caller = caller_of(store_.keys.find(actor.id));
    } else if (!store_.users.find(actor.id)) {
        throw unauthenticated("revoked", "The person's account has been deleted.");
    }
    require_trusted();
    caller.authenticated_at = began;
    return caller;
}

void Credentials::confirm(const Caller& caller) {
    caller.is_person() ? caller_of(store_.sessions.find(caller.session_id)) : stand_in_for(caller.actor);
}

Caller Credentials::caller_of(const std::optional<store::Session>& session) const {
    const bool live = session && session->expires_at > clock_.now();
    const std::optional<store::User> user = live ? store_.users.find(session->user_id) : std::nullopt;
    if (!user) {
        throw unauthenticated("signed_out", "This session has ended. Sign in again.");
    }
    require_trusted();
    using enum Permission;
    return {.actor = {store::ActorType::Person, user->id, user->name},
            .permissions = {Read, Control, Exec, Power, Network},
            .scope = Scope::whole_server(),
            .expires_at = session->expires_at,
            .session_id = session->id};
}

Caller Credentials::caller_of(const std::optional<store::Key>& key) const {
    if (!key) {
        throw unauthenticated("unknown",
                              "This server has no such API key. Make one with 'screenhost key create'.");
    }
    if (key->revoked_at) {
        throw unauthenticated("revoked", "This API key was revoked. Use another.");
    }
    if (key->expires_at && *key->expires_at <= clock_.now()) {
        throw unauthenticated("expired",
                              "This API key expired at " + format_time(*key->expires_at) + ". Use another.");
    }
    require_trusted();
    return {{store::ActorType::ApiKey, key->id, key->name},
            key->permissions,
            Scope(key->screen_ids),
            key->expires_at};
}

void Credentials::refuse_own_keys(std::string_view text) {
    std::size_t at = text.find(key_prefix);
    if (at == std::string_view::npos) {
        return;
    }
    std::set<std::string> hashes;
    for (const store::Key& key : store_.all_keys()) {
        hashes.insert(key.hash);
    }
    for (; at != std::string_view::npos; at = text.find(key_prefix, at + 1)) {
        if (hashes.contains(secret_hash(text.substr(at, key_prefix.size() + key_random_length)))) {
            throw Error(
                Code::SecretBlocked,
                "The request holds one of this server's API keys, so nothing was done. Take the key out.");
        }
    }
}

store::User Credentials::user_named(const std::string& name) {
    std::optional<store::User> user = store_.user_by_name(name);
    if (!user) {
        throw Error(Code::NotFound, fmt::format("There is no person named '{}'.", clip(name, 100)));
    }
    return *user;
}

void Credentials::create_user(const std::string& name, const std::string& password) {
    check_credential_name(name);
    if (store_.user_by_name(name)) {
        throw invalid("name", Problem::Conflict, fmt::format("A person named '{}' exists already.", name));
    }
    store_.users.put({.id = new_id("usr"),
                      .name = name,
                      .password_hash = checked_password_hash(password),
                      .created_at = clock_.now()});
    store_.database.sync();
}

void Credentials::set_password(const std::string& name, const std::string& password) {
    store::User user = user_named(name);
    user.password_hash = checked_password_hash(password);
    store_.database.transaction([&] {
        store_.users.put(user);
        store_.end_sessions_of(user.id);
    });
    store_.database.sync();
}

void Credentials::delete_user(const std::string& name) {
    store_.users.erase(user_named(name).id);
    store_.database.sync();
}

}  // namespace screenhost::screens
