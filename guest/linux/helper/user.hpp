#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace screenhost::guest {

struct User {
    std::string name;
    uid_t uid = 0;
    gid_t gid = 0;
    std::vector<gid_t> groups;
    std::string home;
    std::string shell;
};

/// Returns whether the account is for a person, and not for a service.
bool is_person(uid_t uid);

/// Returns the account with `uid`, or the first regular (non-service) account if no uid is given. Throws if
/// there is no such account.
User find_user(std::optional<uid_t> uid);

/// A relative path starts at the user's home, as does `~`.
std::string absolute_path(const User& user, const std::string& path);

/// Gives up root for good, in the calling thread alone. The call is safe after vfork().
bool become(const User& user);

/// The calling thread has only the user's rights while this object lives.
class AsUser {
public:
    explicit AsUser(const User& user);
    AsUser(const AsUser&) = delete;
    AsUser& operator=(const AsUser&) = delete;
    ~AsUser();
};

}  // namespace screenhost::guest
