#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

namespace screenhost::cli {

/// Raises the limit on open files as far as it goes, since each connection and each screen takes a few.
void allow_all_descriptors();

/// A root process becomes the folder's owner, so that the server can use the files that the process makes.
void act_as_owner_of(const std::filesystem::path& folder);

/// Runs work that cleans up after itself, with a token that SIGINT, SIGTERM and SIGHUP stop. The program must
/// have no other thread yet.
void run_interruptibly(const std::function<void(const std::stop_token&)>& work);

}  // namespace screenhost::cli
