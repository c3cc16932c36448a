#include "screens/access/credential_watch.hpp"

#include "machine/stopped_calls.hpp"

namespace screenhost::screens {

std::shared_ptr<WatchedCredential> CredentialWatch::watch(const Caller& caller) {
    if (caller.actor.id.empty()) {
        return nullptr;
    }
    std::unique_lock lock(mutex_);
    std::weak_ptr<WatchedCredential>& known =
        watched_[caller.is_person() ? caller.session_id : caller.actor.id];
    std::shared_ptr<WatchedCredential> credential = known.lock();
    // An ended credential can become valid again, when a host that was cut off rejoins its fleet.
    if (!credential || credential->ending()) {
        known = credential = std::make_shared<WatchedCredential>(caller);
    }
    const bool missed_a_check = caller.authenticated_at <= checked_at_;
    lock.unlock();
    if (missed_a_check) {
        credentials_.confirm(caller);
    }
    return credential;
}

std::vector<std::shared_ptr<WatchedCredential>> CredentialWatch::begin_check() {
    const std::scoped_lock lock(mutex_);
    checked_at_ = Budget::Steady::now();
    std::erase_if(watched_, [](const auto& entry) { return entry.second.expired(); });
    std::vector<std::shared_ptr<WatchedCredential>> in_use;
    for (const auto& [id, known] : watched_) {
        if (auto credential = known.lock(); credential && !credential->ending()) {
            in_use.push_back(std::move(credential));
        }
    }
    return in_use;
}

void CredentialWatch::check() {
    const std::scoped_lock lock(checking_);
    std::vector<TurnQueue::Ticket> behind_stopped_calls;
    for (const std::shared_ptr<WatchedCredential>& credential : begin_check()) {
        try {
            credentials_.confirm(credential->caller_);
        } catch (const Error& error) {
            credential->ending_ = error;
            credential->stop_.request_stop();
            behind_stopped_calls.push_back(credential->desktop_calls.join());
        }
    }
    const Budget budget(machine::stopped_call_limit);
    for (const TurnQueue::Ticket& ticket : behind_stopped_calls) {
        ticket.await_turn(budget);
    }
}

}  // namespace screenhost::screens
