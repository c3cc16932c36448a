#pragma once

#include "guest/core/user_disk.hpp"

namespace screenhost::guest {

/// Throws if nobody is signed in.
std::unique_ptr<UserDisk> open_users_disk();

}  // namespace screenhost::guest
