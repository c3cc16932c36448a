#include "screens/idempotency.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"

namespace screenhost::screens {

Error key_in_use() {
    return Error(Code::IdempotencyKeyInUse,
                 "A call with this Idempotency-Key is still running. Repeat it shortly.")
        .retry_after(1s);
}

std::string idempotency_id(const Caller& caller, const std::string& key) {
    return secret_hash(caller.actor.id + " " + key);
}

Idempotency::Claim::Claim(Idempotency& owner, const Caller& caller, const std::string& key,
                          std::string_view request, Seconds keep)
    : owner_(owner) {
    const Context& context = owner.context_;
    // Only hashes are stored, and the key salts the request's, since a request can hold a password.
    row_ = {.id = idempotency_id(caller, key),
            .fingerprint = secret_hash(key + " " + std::string(request)),
            .expires_at = context.latest_now() + keep};

    const std::scoped_lock lock(owner.mutex_);
    const std::optional<store::IdempotencyRow> first = context.store.idempotency.find(row_.id);
    if (!first || first->expires_at <= context.earliest_now()) {
        context.store.idempotency.put(row_);
        owner.running_.insert(row_.id);
    } else if (first->fingerprint != row_.fingerprint) {
        throw Error(Code::IdempotencyKeyReused,
                    "This Idempotency-Key was used for a different request. Use a new key.");
    } else if (first->reply) {
        row_.reply = first->reply;
    } else if (owner.running_.contains(row_.id)) {
        throw key_in_use();
    } else {
        throw Error(Code::OutcomeUnknown,
                    "The server stopped during the first call with this Idempotency-Key, which "
                    "may have run. Look at the screen before you act again.");
    }
}

Idempotency::Claim::~Claim() {
    if (!row_.reply) {
        const std::scoped_lock lock(owner_.mutex_);
        owner_.running_.erase(row_.id);
    }
}

void Idempotency::Claim::store(const std::string& reply) {
    store::IdempotencyRow answered = row_;
    answered.reply = reply;
    try {
        owner_.context_.store.idempotency.put(answered);
    } catch (const std::exception& error) {
        spdlog::error("Cannot store a reply for its Idempotency-Key: {}", error.what());
    }
}

void Idempotency::Claim::release() {
    owner_.context_.store.idempotency.erase(row_.id);
}

}  // namespace screenhost::screens
