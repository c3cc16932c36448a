#pragma once

#include <mutex>

#include "screens/credentials.hpp"

namespace screenhost::screens {

Error key_in_use();
/// What stands for a caller's key wherever it is stored.
std::string idempotency_id(const Caller& caller, const std::string& key);

/// Makes sure that a call with a given key runs at most once, even across a crash.
class Idempotency {
public:
    /// One use of a key. If it ends with no outcome, a repeat is told that the outcome is unknown.
    class Claim {
    public:
        Claim(Idempotency& owner, const Caller& caller, const std::string& key, std::string_view request,
              Seconds keep);
        Claim(const Claim&) = delete;
        ~Claim();

        /// The reply of the first call, if this is a repeat.
        const std::optional<std::string>& stored_reply() const { return row_.reply; }
        void store(const std::string& reply);
        /// The call did nothing, so a repeat may run.
        void release();

    private:
        Idempotency& owner_;
        store::IdempotencyRow row_;
    };

    explicit Idempotency(const Context& context) : context_(context) {}

    /// Whether a call with this key has begun here, and is still remembered.
    bool knows(const std::string& id) const {
        const std::optional<store::IdempotencyRow> row = context_.store.idempotency.find(id);
        return row && row->expires_at > context_.earliest_now();
    }

private:
    const Context& context_;
    std::mutex mutex_;
    std::set<std::string> running_;
};

}  // namespace screenhost::screens
