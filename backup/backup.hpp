#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>

namespace screenhost::backup {

struct Summary {
    std::size_t disks = 0;
    /// The number of snapshots and templates.
    std::size_t saves = 0;
    std::uint64_t bytes = 0;
};

/// Copies a state folder into a new or empty folder, whether or not a server and its screens are running.
/// Setting `interrupted` makes the backup fail at its next step. A failure leaves nothing behind.
Summary make(const std::filesystem::path& state, const std::filesystem::path& folder,
             const std::atomic<bool>& interrupted = false);

/// Reads the whole backup. Throws INVALID_ARGUMENT, naming the first file that is missing or damaged.
Summary verify(const std::filesystem::path& folder);

/// Verifies a backup, and then fills a new or empty state folder from it. A failure leaves nothing behind.
Summary restore(const std::filesystem::path& folder, const std::filesystem::path& state);

}  // namespace screenhost::backup
