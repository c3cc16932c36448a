#pragma once

#include "guest/windows/system.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// The user who is currently signed in at the console.
class User {
public:
    /// Throws if nobody is signed in.
    User();

    HANDLE token() const { return token_.get(); }
    /// Returns the user's SID, such as "S-1-5-21-...".
    std::wstring id() const;
    /// Returns the path with a drive and backslashes. A relative path starts at the user's home, as does `~`.
    std::wstring absolute_path(const std::string& path) const;
    /// Returns an environment block for CreateProcess, with the user's variables overridden by `added`.
    std::wstring environment(const std::vector<wire::Variable>& added) const;

private:
    Handle token_;
};

/// The calling thread has the user's rights while this object lives.
class AsUser {
public:
    explicit AsUser(const User& user) {
        require(::ImpersonateLoggedOnUser(user.token()) != 0, "Cannot act as the desktop user");
    }
    AsUser(const AsUser&) = delete;
    ~AsUser() { ::RevertToSelf(); }
};

struct Process {
    Handle handle;
    /// The job object holds the process and all its descendants.
    Handle job;
};

/// Starts another instance of this program on the desktop of the token's session. If `environment` is empty,
/// the process inherits the caller's.
Process start_on_desktop(HANDLE token, std::vector<std::wstring> arguments, std::wstring environment,
                         DWORD job_limits);

}  // namespace screenhost::guest
