#pragma once

#include "screens/access/credentials.hpp"
#include "screens/access/turn_queue.hpp"

namespace screenhost::screens {

/// An API key or session that is in use: it has a call under way, or is holding a keyboard key down.
class WatchedCredential {
public:
    explicit WatchedCredential(Caller caller) : caller_(std::move(caller)) {}

    /// The token is stopped when the credential ends, as when it expires or is revoked.
    std::stop_token token() const { return stop_.get_token(); }
    /// Why the credential has ended, if it has.
    std::optional<Error> ending() const { return stop_.stop_requested() ? ending_ : std::nullopt; }

    /// The credential's calls that can still see or change a desktop.
    TurnQueue desktop_calls;

private:
    friend class CredentialWatch;

    const Caller caller_;
    std::stop_source stop_;
    /// CredentialWatch writes this once, before it signals `stop_`.
    std::optional<Error> ending_;
};

/// Stops the running calls of API keys and sessions that have ended. API keys expire, and the command line
/// and the fleet revoke them, so the watch polls the database: once for all calls, on its own thread.
class CredentialWatch {
public:
    explicit CredentialWatch(Credentials& credentials) : credentials_(credentials) {}

    /// Throws if the credential has ended since the caller was authenticated. Returns null for a caller with
    /// no credential.
    std::shared_ptr<WatchedCredential> watch(const Caller& caller);

    /// Stops the calls of the credentials that have ended. Returns once their desktop calls are over, or
    /// within 2 s if a guest is hung.
    void check();

private:
    std::vector<std::shared_ptr<WatchedCredential>> begin_check();

    Credentials& credentials_;
    /// Held throughout check(), so a second check cannot return before the first has stopped its calls.
    std::mutex checking_;
    std::mutex mutex_;
    /// Indexed by the id of the API key or session.
    std::map<std::string, std::weak_ptr<WatchedCredential>> watched_;
    Budget::Steady::time_point checked_at_;
};

}  // namespace screenhost::screens
