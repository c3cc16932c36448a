#pragma once

#include "guest/core/user_disk.hpp"
#include "guest/linux/helper/user.hpp"

namespace screenhost::guest {

std::unique_ptr<UserDisk> open_disk_as(const User& user);

}  // namespace screenhost::guest
