#pragma once

#include <map>
#include <string>
#include <vector>

#include "backup/backup.hpp"

// A backup is a folder:
//     manifest.json           written last, so a backup that has it is whole
//     screenhost.db
//     screenshots/NAME
//     shared/NAME             each image, layer, firmware and saved memory, once
//     disks/SCREEN.qcow2      what the screen has written
namespace screenhost::backup {

/// The files in shared/ that each disk and each save needs, by its id. A list starts with the base image,
/// followed by the layers above it, and then any firmware and saved memory.
struct Contents {
    using Names = std::map<std::string, std::vector<std::string>>;

    Names disks;
    /// The snapshots and templates. Also each screen's initial state for resets, under the screen's id.
    Names saves;
};

struct Manifest {
    struct File {
        std::uint64_t size = 0;
        std::string sha256;
        /// The space that the sparse file takes on disk. manifest.json does not record this.
        std::uint64_t stored = 0;
    };

    /// The key is the path within the backup.
    std::map<std::string, File> files;
    Contents contents;

    Summary summary() const;
};

std::filesystem::path shared_path(const std::string& name);
std::filesystem::path overlay_path(const std::string& screen_id);

/// Lists and hashes all files in the folder, and flushes them to the disk before it writes the manifest.
Manifest write_manifest(const std::filesystem::path& folder, Contents contents);
/// Reads the manifest, and throws unless every file has the listed size and checksum.
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace screenhost::backup
