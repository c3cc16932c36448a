#pragma once

#include <semaphore>

#include "screens/access/credentials.hpp"
#include "screens/access/rate_limiter.hpp"

namespace screenhost::screens {

/// Signs people in by password, and rate-limits wrong guesses.
class SignIn {
public:
    static constexpr std::chrono::days session_life{14};

    explicit SignIn(const Context& context) : context_(context) {}

    /// Returns the session's token, which is not stored. `address` is where the attempt comes from.
    std::string begin(const std::string& name, const std::string& password, const std::string& address);
    void end(const Caller& person);
    void prune();

private:
    std::optional<store::User> check_password(const std::string& name, const std::string& password);

    const Context& context_;
    // Limits on failed sign-ins. The tightest is for each pair of address and name, so that one guesser
    // cannot lock out a person who signs in from another address.
    RateLimiter by_pair_{5, 60s};
    RateLimiter by_address_{30, 60s};
    RateLimiter by_name_{30, 60s};
    /// Only two passwords are hashed at once, as each takes 64 MiB.
    std::counting_semaphore<2> hashers_{2};
};

}  // namespace screenhost::screens
