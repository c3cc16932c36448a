#pragma once

#include "fleet/etcd.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {

/// This host's screens and templates by id, as the API shows them. An empty entry stands for a removal.
using Entries = std::map<std::string, std::optional<Json>>;
/// Returns the entries that may have changed since its last call. The first call returns all entries.
using Describe = std::function<Entries()>;

/// Publishes this host's screens and templates to the roster and to etcd. The host's database is the source
/// of truth, so nothing is lost if etcd loses its data or cannot be reached.
class Publisher {
public:
    Publisher(Roster& roster, const Clock& clock, Describe describe)
        : roster_(roster), clock_(clock), describe_(std::move(describe)) {}

    /// Brings the roster up to date. Returns whether etcd lacks any change, which send() then writes.
    bool refresh() {
        const auto asked_at = Budget::Steady::now();
        const std::scoped_lock lock(mutex_);
        // Skip the work if another thread began a refresh after this call was made.
        if (described_at_ > asked_at) {
            return !unpublished_.empty();
        }
        const auto began = Budget::Steady::now();
        const Time now = clock_.now();
        for (const auto& [id, entry] : describe_()) {
            const std::string key = prefix::entries + id;
            if (!entry) {
                if (known_.erase(key) > 0) {
                    roster_.apply(key, std::nullopt);
                    deferred_.erase(key);
                    unpublished_.insert(key);
                }
                continue;
            }
            Known& known = known_[key];
            if (std::string text = entry->dump(); text != known.text) {
                roster_.apply(key, text);
                known.text = std::move(text);
                deferred_.insert(key);
            }
            if (std::string steady = steady_text_of(*entry); steady != known.steady_text) {
                known.steady_text = std::move(steady);
                known.due = now;
            }
        }
        described_at_ = began;
        std::erase_if(deferred_, [&](const std::string& key) {
            Known& known = known_.at(key);
            if (now < known.due) {
                return false;
            }
            known.due = now + busy_screen_interval;
            unpublished_.insert(key);
            return true;
        });
        unpublished_.merge(std::exchange(unpublished_next_, {}));
        return !unpublished_.empty();
    }

    void send(Etcd& etcd, const Etcd::Change& load) {
        const std::scoped_lock lock(mutex_);
        // "entries/" sorts before "names/", so a screen's entry reaches etcd no later than the claim on its
        // name is deleted.
        while (!unpublished_.empty()) {
            std::vector<Etcd::Change> changes{load};
            auto end = unpublished_.begin();
            for (; end != unpublished_.end() && changes.size() < Etcd::max_changes; ++end) {
                const auto known = known_.find(*end);
                changes.push_back(
                    {*end, known != known_.end() ? std::optional(known->second.text) : std::nullopt});
            }
            etcd.write(changes);
            unpublished_.erase(unpublished_.begin(), end);
        }
    }

    /// Has send() write every entry again, and delete any of `keys_in_etcd` that is no longer an entry.
    void start_over(const std::vector<std::string>& keys_in_etcd) {
        const std::scoped_lock lock(mutex_);
        unpublished_next_.insert(keys_in_etcd.begin(), keys_in_etcd.end());
        for (const auto& [key, known] : known_) {
            unpublished_.insert(key);
        }
    }

    /// Queues an etcd key for send(), which rewrites it if it is one of this host's entries, and otherwise
    /// deletes it. This waits for the next refresh(), so that a name's claim outlasts publishing its screen.
    void mark_unpublished(const std::string& key) {
        const std::scoped_lock lock(mutex_);
        unpublished_next_.insert(key);
    }

private:
    /// The least time between writes of a screen's entry to etcd, if only its activity times have changed.
    static constexpr Seconds busy_screen_interval{30};

    static std::string steady_text_of(Json entry) {
        if (entry.has("control")) {
            entry["control"].erase("releases_at");
        }
        return entry.erase("last_action_at").dump();
    }

    struct Known {
        std::string text;
        /// `text` without `last_action_at` and `releases_at`, which change with every action.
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
    /// The next refresh() moves these keys to `unpublished_`.
    std::set<std::string> unpublished_next_;
    Budget::Steady::time_point described_at_;
};

}  // namespace screenhost::fleet
