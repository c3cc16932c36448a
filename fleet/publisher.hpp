#pragma once

#include "fleet/etcd.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {

/// Gives this host's screens and templates as the API does.
using Describe = std::function<std::vector<Json>()>;

/// Keeps this host's part of the directory in step with its database, which is the authority. So nothing is
/// lost with etcd, or while it cannot be reached.
class Publisher {
public:
    Publisher(Roster& roster, const Clock& clock, Describe describe)
        : roster_(roster), clock_(clock), describe_(std::move(describe)) {}

    /// Brings the roster up to date, and notes what etcd is owed. True if that is anything.
    bool refresh();
    void send(Etcd& etcd, const Etcd::Change& load);

    /// All is to be sent again, and those of these keys that are no longer wanted are to go.
    void start_over(const std::vector<std::string>& keys_in_etcd);
    /// Has a later send() write the key again if it is one of this host's entries, and else delete it. That
    /// send() writes the entries as they are now first.
    void mark_unpublished(const std::string& key);

private:
    struct Known {
        std::string text;
        /// Without the times that move with each action.
        std::string steady_text;
        Time noted_at;
    };

    Roster& roster_;
    const Clock& clock_;
    const Describe describe_;
    std::mutex mutex_;
    std::map<std::string, Known> known_;
    std::set<std::string> unpublished_;
    std::vector<std::string> unpublished_next_;
    Budget::Steady::time_point described_at_;
};

}  // namespace screenhost::fleet
