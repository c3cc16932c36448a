#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hypervisor/keyed_mutex.hpp"

namespace screenhost::hypervisor {

struct DiskFiles {
    /// What the screen has written.
    std::filesystem::path overlay;
    /// The image that it was made from, shared with other screens.
    std::filesystem::path base;
};

/// One private folder for each screen, which holds all of its disk. Bases are hard links, so the
/// file system counts their users, and removing a folder is all the clean-up that there is.
class Disks {
public:
    explicit Disks(const std::filesystem::path& folder);

    /// Does nothing if the screen has a disk already.
    void create(const std::string& id, const std::filesystem::path& image_disk, int size_gb);
    void remove(const std::string& id);
    /// Makes the screen's folder, and says where the files of a disk with this base belong in it.
    DiskFiles prepare(const std::string& id, const std::string& base_name) const;
    /// Half-made and half-removed disks included.
    std::vector<std::string> ids() const;
    bool is_whole(const std::string& id) const;
    /// Throws unless the disk is whole.
    DiskFiles files(const std::string& id) const;

    std::int64_t free_mb() const;

private:
    std::filesystem::path folder_of(const std::string& id) const;
    std::filesystem::path add_base(const std::string& id, const std::filesystem::path& image_disk);

    std::filesystem::path folder_;
    KeyedMutex copying_;
};

}  // namespace screenhost::hypervisor
