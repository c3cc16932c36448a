#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace screenhost::hypervisor {

/// What the folder of one screen or save holds. No file but the overlay ever changes, and each has a name of
/// its own, under which any number of folders link it.
struct DiskFiles {
    /// What the screen has written. Empty for a save.
    std::filesystem::path overlay;
    /// The disk below that, from the image up. Each names the one before it as its backing file.
    std::vector<std::filesystem::path> layers;
    /// The memory that belongs with the disk as it is. Empty if there is none.
    std::filesystem::path memory;

    /// UEFI's variables and the TPM's state (see firmware.hpp). Empty for a machine that has neither.
    std::filesystem::path firmware;

    bool firmware_is_lent() const;
    /// The layers, the firmware and the memory.
    std::vector<std::filesystem::path> shared() const;
};

inline constexpr std::string_view overlay_name = "disk.qcow2";
// Sorted by name, layers are in their order.
inline constexpr std::string_view base_prefix = "base-";
inline constexpr std::string_view layer_prefix = "layer-";
inline constexpr std::string_view memory_prefix = "memory-";
inline constexpr std::string_view firmware_prefix = "firmware-";
inline constexpr std::string_view lent_firmware_name = "lent-firmware";

/// A private folder for each id, which is whole or absent whenever the server is killed. Shared files
/// are hard links, so the file system counts their users, and frees them with the last.
class DiskFolders {
public:
    /// A folder that is being filled. Unless it is published, it is removed.
    class Draft {
    public:
        Draft(const DiskFolders& folders, std::string id);
        Draft(const Draft&) = delete;
        ~Draft();

        const std::filesystem::path& folder() const { return folder_; }
        /// Returns the link.
        std::filesystem::path link(const std::filesystem::path& file) const;
        /// Replaces what the id had. Its own files must have been through finish_file().
        void publish();

    private:
        const DiskFolders& folders_;
        const std::string id_;
        const std::filesystem::path folder_;
    };

    explicit DiskFolders(const std::filesystem::path& folder);

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path folder_of(const std::string& id) const;
    std::optional<DiskFiles> find(const std::string& id) const;
    /// Throws if there are none.
    DiskFiles files(const std::string& id) const;
    std::vector<std::string> ids() const;
    void remove(const std::string& id) const;
    /// For a server that is starting: removes what a killed one was making or removing.
    void remove_drafts() const;

private:
    std::filesystem::path scratch_for(const std::string& id) const;

    std::filesystem::path folder_;
};

/// Makes a new file private, and durable.
void finish_file(const std::filesystem::path& file);
/// Makes a file's contents, or a folder's names, durable.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace screenhost::hypervisor
