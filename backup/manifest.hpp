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

/// Lists the shared files of each disk and save, by id: the layers from the image up, then any firmware and
/// memory.
struct Contents {
    using Names = std::map<std::string, std::vector<std::string>>;

    Names disks;
    /// These are the snapshots, the templates and, under a screen's own id, the save that a reset returns to.
    Names saves;
};

struct Manifest {
    struct File {
        std::uint64_t size = 0;
        std::string sha256;
        /// The file's size without its holes. manifest.json does not record this.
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
/// Throws unless every file is as the manifest says.
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace screenhost::backup
