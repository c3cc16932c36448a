#pragma once

#include "fleet/etcd.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {

/// This host's screens and templates by id, as the API shows them. An empty entry stands for a removal.
using Entries = std::map<std::string, std::optional<Json>>;
/// Returns the entries that may have changed since its last call. The first call returns all entries.
using Describe = std::function<Entries()>;

/// Keeps this host's part of the directory in step with its database, which is the authority. So nothing is
/// lost with etcd, or while etcd cannot be reached.
class Publisher {
public:
    Publisher(Roster& roster, const Clock& clock, Describe describe)
        : roster_(roster), clock_(clock), describe_(std::move(describe)) {}

    /// Brings the roster up to date. Returns whether etcd lacks any change, which send() then writes.
    bool refresh();
    void send(Etcd& etcd, const Etcd::Change& load);

    /// Has send() write every entry again, and delete any of `keys_in_etcd` that is no longer an entry.
    void start_over(const std::vector<std::string>& keys_in_etcd);
    /// Has a later send() write the key again if it is one of this host's entries, and else delete the key.
    /// A refresh() comes first, so that a claim on a name goes only once the name's screen is in etcd.
    void mark_unpublished(const std::string& key);

private:
    struct Known {
        std::string text;
        /// The text without the times that move with each action.
        std::string steady_text;
        /// A change of the text is published no earlier than this.
        Time due;
    };

    Roster& roster_;
    const Clock& clock_;
    const Describe describe_;
    std::mutex mutex_;
    std::map<std::string, Known> known_;
    std::set<std::string> unpublished_;
    /// The keys of the entries that have changed, but are not due yet.
    std::set<std::string> deferred_;
    std::vector<std::string> unpublished_next_;
    Budget::Steady::time_point described_at_;
};

}  // namespace screenhost::fleet
