#include "screens/access/sign_in.hpp"

#include "common/crypto.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"

namespace screenhost::screens {

std::string SignIn::begin(const std::string& name, const std::string& password, const std::string& address) {
    const Time now = context_.steady.now();
    const std::string folded = lower_case(name);
    const std::string pair = address + " " + folded;
    // Count the attempt before checking the password, so that concurrent guesses are limited too.
    std::vector<std::pair<RateLimiter*, std::string>> counted;
    ScopeGuard refund([&] {
        for (const auto& [limiter, key] : counted) {
            limiter->refund(key);
        }
    });
    for (const auto& limit :
         {std::pair(&by_address_, address), std::pair(&by_pair_, pair), std::pair(&by_name_, folded)}) {
        if (const std::optional<Seconds> wait = limit.first->take(limit.second, now)) {
            throw Error(Code::RateLimited,
                        fmt::format("Too many sign-ins have failed. Wait {} s.", wait->count()))
                .retry_after(*wait);
        }
        counted.push_back(limit);
    }
    const std::optional<store::User> user = check_password(name, password);
    if (!user) {
        refund.dismiss();
        throw unauthenticated("wrong_password", "The name or the password is wrong.");
    }
    std::string token = random_text(40);
    context_.store.database.transaction([&] {
        context_.store.sessions.put({.id = secret_hash(token),
                                     .user_id = user->id,
                                     .expires_at = context_.clock.now() + session_life});
        // The password may have been changed while it was being checked.
        if (context_.store.users.find(user->id).value_or(store::User()).password_hash !=
            user->password_hash) {
            throw unauthenticated("wrong_password", "The password has just been changed.");
        }
    });
    return token;
}

std::optional<store::User> SignIn::check_password(const std::string& name, const std::string& password) {
    if (!hashers_.try_acquire_for(10s)) {
        throw Error(Code::RateLimited, "Too many people are signing in. Try again shortly.").retry_after(2s);
    }
    const ScopeGuard done([this] { hashers_.release(); });
    std::optional<store::User> user = context_.store.user_by_name(name);
    if (!user) {
        // Hash anyway, so that the response time does not reveal which names exist.
        password_hash(password);
    }
    return user && password_matches(user->password_hash, password) ? user : std::nullopt;
}

void SignIn::end(const Caller& person) {
    context_.store.sessions.erase(person.session_id);
    context_.store.database.sync();
}

void SignIn::prune() {
    for (RateLimiter* limiter : {&by_pair_, &by_address_, &by_name_}) {
        limiter->prune(context_.steady.now());
    }
}

}  // namespace screenhost::screens
