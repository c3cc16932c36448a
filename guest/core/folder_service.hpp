#pragma once

#include "guest/core/channel_service.hpp"
#include "guest/core/user_disk.hpp"

namespace screenhost::guest {

/// Returns a UserDisk for the calling thread.
using OpenDisk = std::function<std::unique_ptr<UserDisk>()>;

/// Answers the requests of guest/wire/folders.hpp.
void answer_folder_requests(ChannelService& channels, const OpenDisk& open_disk);

// These do the work of PackFolder and UnpackFolder, on an absolute path.
void pack_folder(UserDisk& disk, const std::string& folder, Channel& channel);
void unpack_folder(UserDisk& disk, const std::string& folder, Channel& channel);

}  // namespace screenhost::guest
