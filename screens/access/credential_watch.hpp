#pragma once

#include "screens/access/credentials.hpp"
#include "screens/access/turn_queue.hpp"

namespace screenhost::screens {

/// A key or a session, for as long as a call runs on it or a key is held down by it.
class WatchedCredential {
public:
    explicit WatchedCredential(Caller caller) : caller_(std::move(caller)) {}

    /// Stops when the credential ends.
    std::stop_token token() const { return stop_.get_token(); }
    /// Why it has ended, if it has.
    std::optional<Error> ending() const { return stop_.stop_requested() ? ending_ : std::nullopt; }

    /// Its calls that can still see or change a desktop.
    TurnQueue desktop_calls;

private:
    friend class CredentialWatch;

    const Caller caller_;
    std::stop_source stop_;
    /// Written once, before the stop.
    std::optional<Error> ending_;
};

/// Stops what a key or session has under way once it ends. Keys expire, and the command line and the fleet
/// revoke them, so the watch asks the database. It does so for all calls together, and off their threads.
class CredentialWatch {
public:
    explicit CredentialWatch(Credentials& credentials) : credentials_(credentials) {}

    /// Throws if the credential has ended since the caller was authenticated. Null if the caller has none.
    std::shared_ptr<WatchedCredential> watch(const Caller& caller);

    /// Stops the calls of the credentials that have ended. Returns once those on desktops are over, or within
    /// 2 s if a guest is hung.
    void check();

private:
    std::vector<std::shared_ptr<WatchedCredential>> begin_check();

    Credentials& credentials_;
    /// Held throughout check(), so that a second one does not return before the first has stopped its calls.
    std::mutex checking_;
    std::mutex mutex_;
    /// By the id of the key or session.
    std::map<std::string, std::weak_ptr<WatchedCredential>> watched_;
    Budget::Steady::time_point checked_at_;
};

}  // namespace screenhost::screens
