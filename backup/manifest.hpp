#pragma once

#include <map>
#include <string>

#include "backup/backup.hpp"

// A backup is a folder:
//     manifest.json           written last, so a backup that has it is whole
//     screenhost.db
//     screenshots/NAME
//     bases/NAME              each image that a disk was made from, once
//     disks/SCREEN.qcow2      what the screen has written
namespace screenhost::backup {

struct Manifest {
    struct File {
        std::uint64_t size = 0;
        std::string sha256;
    };

    /// By path within the backup.
    std::map<std::string, File> files;
    /// The name of each screen's base, by the screen's id.
    std::map<std::string, std::string> bases;

    Summary summary() const;
};

std::filesystem::path base_path(const std::string& name);
std::filesystem::path overlay_path(const std::string& screen_id);

/// Lists and hashes all files in the folder, and makes sure that they are on the disk before it is.
Manifest write_manifest(const std::filesystem::path& folder, std::map<std::string, std::string> bases);
/// Throws unless every file is as the manifest says.
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace screenhost::backup
