#include "screens/access/idempotency.hpp"

#include "common/crypto.hpp"

namespace screenhost::screens {
namespace {

constexpr std::size_t max_unstored_attempts = 1000;
constexpr std::size_t max_unstored_reply_bytes = 16 << 10;

std::optional<Error> failure_to(const std::function<void()>& write) try {
    write();
    return std::nullopt;
} catch (const std::exception& error) {
    return as_error(error);
}

}  // namespace

Error key_in_use() {
    return Error(Code::IdempotencyKeyInUse,
                 "A call with this Idempotency-Key is still running. Repeat it shortly.")
        .retry_after(1s);
}

std::string idempotency_id(const Caller& caller, const std::string& key) {
    return secret_hash(caller.actor.id + " " + key);
}

bool Idempotency::knows(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return find(id).has_value();
}

std::optional<store::IdempotencyRow> Idempotency::find(const std::string& id) const {
    const auto unstored = std::ranges::find(unstored_, id, &store::IdempotencyRow::id);
    std::optional<store::IdempotencyRow> row =
        unstored != unstored_.end() ? *unstored : context_.store.idempotency.find(id);
    return row && row->expires_at > context_.earliest_now() ? row : std::nullopt;
}

void Idempotency::keep_in_memory(store::IdempotencyRow row) {
    std::erase_if(unstored_, [&](const store::IdempotencyRow& old) { return old.id == row.id; });
    if (row.reply && row.reply->size() > max_unstored_reply_bytes) {
        row.reply.reset();
    }
    unstored_.push_back(std::move(row));
    if (unstored_.size() > max_unstored_attempts) {
        unstored_.pop_front();
    }
}

Idempotency::Attempt::Attempt(Idempotency& owner, const Caller& caller, const std::string& key,
                              std::string_view request, Seconds keep)
    : owner_(owner) {
    const Context& context = owner.context_;
    // A request can contain a password, so only its hash is stored, salted with the Idempotency-Key.
    row_ = {.id = idempotency_id(caller, key),
            .fingerprint = secret_hash(key + " " + std::string(request)),
            .expires_at = context.latest_now() + keep};

    const std::scoped_lock lock(owner.mutex_);
    const std::optional<store::IdempotencyRow> first = owner.find(row_.id);
    if (!first) {
        std::erase_if(owner.unstored_, [&](const store::IdempotencyRow& old) { return old.id == row_.id; });
        storage_failure_ = failure_to([&] { context.store.idempotency.put(row_); });
        if (storage_failure_) {
            owner.keep_in_memory(row_);
        }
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

Idempotency::Attempt::~Attempt() {
    if (!row_.reply) {
        const std::scoped_lock lock(owner_.mutex_);
        owner_.running_.erase(row_.id);
    }
}

void Idempotency::Attempt::store(const std::string& reply) {
    store::IdempotencyRow answered = row_;
    answered.reply = reply;
    if (storage_failure_ || failure_to([&] { owner_.context_.store.idempotency.put(answered); })) {
        const std::scoped_lock lock(owner_.mutex_);
        owner_.keep_in_memory(std::move(answered));
    }
}

void Idempotency::Attempt::release() {
    if (storage_failure_ || failure_to([&] { owner_.context_.store.idempotency.erase(row_.id); })) {
        const std::scoped_lock lock(owner_.mutex_);
        // Override any stored row with an expired row, so that a retry can run.
        owner_.keep_in_memory({.id = row_.id, .expires_at = Time()});
    }
}

}  // namespace screenhost::screens
