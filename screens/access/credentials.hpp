#pragma once

#include <atomic>

#include "screens/access/scope.hpp"
#include "screens/context.hpp"

namespace screenhost::screens {

/// Who makes a call, and what they may do.
struct Caller {
    Actor actor;
    std::set<Permission> permissions;
    /// The default scope, for a caller without a credential, covers no screen.
    Scope scope{std::set<std::string>()};
    std::optional<Time> expires_at;
    /// Empty unless the caller is a person who is signed in.
    std::string session_id;
    /// The credential was still valid at this time.
    Budget::Steady::time_point authenticated_at;

    /// False for the visitors of a port, even if a person has opened it. They are treated as agents.
    bool is_person() const { return !session_id.empty(); }
};

Error unauthenticated(const std::string& reason, const std::string& message);

/// Manages API keys and people's accounts. Nothing is cached in memory, so the command line can change them
/// while the server runs.
class Credentials {
public:
    Credentials(store::Store& store, const Clock& clock) : Credentials(store, clock, clock) {}
    Credentials(store::Store& store, const Clock& clock, const Clock& steady)
        : store_(store), clock_(clock), steady_(steady) {}

    /// Fills in the API key's id, hash and creation time, and returns its secret, which is not stored.
    std::string create_key(store::Key& key);
    /// Takes an API key's id, or a name that only one unrevoked API key has.
    store::Key revoke_key(const std::string& id_or_name);

    /// Makes the server refuse all credentials after `limit`, on the steady clock. A host that is cut off
    /// from its fleet cannot know which credentials have been revoked.
    void trust_until(Time limit) { trusted_until_ = limit; }
    /// Throws SCREEN_UNAVAILABLE once the time given to trust_until() has passed.
    void require_trusted() const;

    // The next four functions throw UNAUTHENTICATED, or the error of require_trusted().
    Caller authenticate_key(std::string_view secret);
    Caller authenticate_session(std::string_view token);
    /// Returns the caller that a port's visitors count as, for as long as its key or its person's account
    /// lasts.
    Caller stand_in_for(const Actor& actor);
    /// Checks that the API key or session of an already authenticated caller is still valid.
    void confirm(const Caller& caller);
    /// Throws SECRET_BLOCKED if the text contains one of this server's API keys.
    void refuse_own_keys(std::string_view text);

    void create_user(const std::string& name, const std::string& password);
    /// Both set_password() and delete_user() sign the person out everywhere.
    void set_password(const std::string& name, const std::string& password);
    void delete_user(const std::string& name);

private:
    store::User user_named(const std::string& name);
    Caller caller_of(const std::optional<store::Key>& key) const;
    Caller caller_of(const std::optional<store::Session>& session) const;

    store::Store& store_;
    const Clock& clock_;
    const Clock& steady_;
    std::atomic<Time> trusted_until_ = Time::max();
};

}  // namespace screenhost::screens
