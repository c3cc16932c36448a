#include "fleet/publisher.hpp"

namespace screenhost::fleet {
namespace {

/// A screen that only takes input is written to etcd no more often than this.
constexpr Seconds busy_screen_interval{30};

std::string steady_text_of(Json entry) {
    if (entry.has("control")) {
        entry["control"].erase("releases_at");
    }
    return entry.erase("last_action_at").dump();
}

}  // namespace

bool Publisher::refresh() {
    const auto asked_at = Budget::Steady::now();
    const std::scoped_lock lock(mutex_);
    // Calls that have waited here share one look at the changes.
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
    for (const std::string& key : std::exchange(unpublished_next_, {})) {
        unpublished_.insert(key);
    }
    return !unpublished_.empty();
}

void Publisher::send(Etcd& etcd, const Etcd::Change& load) {
    const std::scoped_lock lock(mutex_);
    // Entries sort before the claims on their names, so each entry is in etcd before its claim is deleted.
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

void Publisher::start_over(const std::vector<std::string>& keys_in_etcd) {
    const std::scoped_lock lock(mutex_);
    unpublished_next_.insert(unpublished_next_.end(), keys_in_etcd.begin(), keys_in_etcd.end());
    for (const auto& [key, known] : known_) {
        unpublished_.insert(key);
    }
}

void Publisher::mark_unpublished(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    unpublished_next_.push_back(key);
}

}  // namespace screenhost::fleet
