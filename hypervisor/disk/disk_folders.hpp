#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

inline constexpr std::string_view overlay_name = "disk.qcow2";
// Sorting layers by name puts them in order, from the image up.
inline constexpr std::string_view base_prefix = "base-";
inline constexpr std::string_view layer_prefix = "layer-";
inline constexpr std::string_view memory_prefix = "memory-";
inline constexpr std::string_view firmware_prefix = "firmware-";
inline constexpr std::string_view libvirt_has_firmware_name = "lent-firmware";

/// The files in the folder of one screen or save. Only the overlay ever changes. Every other file has a
/// unique name, under which any number of folders hard-link it.
struct DiskFiles {
    /// The file that the screen writes to. A save has none.
    std::filesystem::path overlay;
    /// The files below the overlay, from the image up. Each layer's backing file is the layer before it.
    std::vector<std::filesystem::path> layers;
    /// The saved memory that belongs with the disk as it is, if there is any.
    std::filesystem::path memory;
    /// The file with UEFI's variables and the TPM's state, if the machine has them (see firmware.hpp).
    std::filesystem::path firmware;

    /// Whether libvirt has the current copy of the firmware, which makes our file out of date.
    bool firmware_is_lent() const { return firmware.filename() == libvirt_has_firmware_name; }
    /// Lists the files that other folders may link: the layers, the firmware and the memory.
    std::vector<std::filesystem::path> shared() const;
};

/// Keeps a private folder for each id. A folder is whole or absent whenever the server is killed. Shared
/// files are hard links, so the file system counts a file's users, and frees the file with its last user.
class DiskFolders {
public:
    /// A folder that is being filled. The destructor removes a draft that was not published.
    class Draft {
    public:
        Draft(const DiskFolders& folders, std::string id);
        Draft(const Draft&) = delete;
        ~Draft();

        const std::filesystem::path& folder() const { return folder_; }
        /// Hard-links the file into the draft, and returns the link's path.
        std::filesystem::path link(const std::filesystem::path& file) const;
        /// Makes the draft the id's folder, in place of any other. New files need finish_file() first.
        void publish();

    private:
        const DiskFolders& folders_;
        const std::string id_;
        const std::filesystem::path folder_;
    };

    explicit DiskFolders(const std::filesystem::path& folder);

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path folder_of(const std::string& id) const { return folder_ / plain_id(id); }
    std::optional<DiskFiles> find(const std::string& id) const;
    /// Throws if the id has no files.
    DiskFiles files(const std::string& id) const;
    std::vector<std::string> ids() const;
    void remove(const std::string& id) const;
    /// Removes the folders that a killed server was making or removing. Call it only as the server starts.
    void remove_drafts() const;

private:
    std::filesystem::path scratch_for(const std::string& id) const;

    std::filesystem::path folder_;
};

/// Makes a new file private to its owner, and durable.
void finish_file(const std::filesystem::path& file);
/// Makes a file's contents, or a folder's names, durable.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace screenhost::hypervisor
