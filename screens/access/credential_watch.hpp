#pragma once

#include "screens/access/credentials.hpp"
#include "screens/access/turn_queue.hpp"

namespace screenhost::screens {

/// An API key or a session that is in use: it has a call under way, or holds a keyboard key down.
class WatchedCredential {
public:
    explicit WatchedCredential(Caller caller) : caller_(std::move(caller)) {}

    /// Stops when the credential ends.
    std::stop_token token() const { return stop_.get_token(); }
    /// Why the credential has ended, if it has.
    std::optional<Error> ending() const { return stop_.stop_requested() ? ending_ : std::nullopt; }

    /// The credential's calls that can still see or change a desktop.
    TurnQueue desktop_calls;

private:
    friend class CredentialWatch;

    const Caller caller_;
    std::stop_source stop_;
    /// The watch writes this once, before it requests the stop.
    std::optional<Error> ending_;
};

/// Stops what a key or session has under way once it ends. Keys expire, and the command line and the fleet
/// revoke them, so the watch asks the database. It asks once for all calls, on its own thread.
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
    /// check() holds this throughout, so a second check cannot return before the first has stopped its calls.
    std::mutex checking_;
    std::mutex mutex_;
    /// The map's key is the id of the API key or session.
    std::map<std::string, std::weak_ptr<WatchedCredential>> watched_;
    Budget::Steady::time_point checked_at_;
};

}  // namespace screenhost::screens
