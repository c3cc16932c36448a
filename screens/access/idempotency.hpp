#pragma once

#include <deque>
#include <mutex>

#include "screens/access/credentials.hpp"

namespace screenhost::screens {

Error key_in_use();
/// The hash under which a caller's Idempotency-Key is stored.
std::string idempotency_id(const Caller& caller, const std::string& key);

/// Makes sure that a call with a given Idempotency-Key runs at most once, even across a crash.
class Idempotency {
public:
    /// One use of an Idempotency-Key. Unless store() or release() is called, a retry gets OUTCOME_UNKNOWN.
    class Attempt {
    public:
        /// On a full disk the attempt is recorded only in memory, and storage_failure() says so.
        Attempt(Idempotency& owner, const Caller& caller, const std::string& key, std::string_view request,
                Seconds keep);
        Attempt(const Attempt&) = delete;
        ~Attempt();

        /// The reply of the first call, if this is a repeat.
        const std::optional<std::string>& stored_reply() const { return row_.reply; }
        /// The error that kept the attempt from being stored, if any. After such an error, only a call that
        /// does no harm when it runs twice may go ahead.
        const std::optional<Error>& storage_failure() const { return storage_failure_; }
        void store(const std::string& reply);
        /// Frees the Idempotency-Key after a call that did nothing, so that a retry may run.
        void release();

    private:
        Idempotency& owner_;
        store::IdempotencyRow row_;
        std::optional<Error> storage_failure_;
    };

    explicit Idempotency(const Context& context) : context_(context) {}

    /// Whether a call with this idempotency_id() has begun on this host, and is still remembered.
    bool knows(const std::string& id);

private:
    // The caller of the next two functions must hold `mutex_`.
    std::optional<store::IdempotencyRow> find(const std::string& id) const;
    void keep_in_memory(store::IdempotencyRow row);

    const Context& context_;
    std::mutex mutex_;
    std::set<std::string> running_;
    /// Rows that a full disk refused, oldest first. Each overrides any stored row with the same id.
    std::deque<store::IdempotencyRow> unstored_;
};

}  // namespace screenhost::screens
