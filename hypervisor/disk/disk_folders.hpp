#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <fcntl.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/system/fd.hpp"
#include "hypervisor/folders.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {

inline constexpr std::string_view overlay_name = "disk.qcow2";
// The prefixes of file names. Sorting a disk's layers by name orders them from the base image up.
inline constexpr std::string_view base_prefix = "base-";
inline constexpr std::string_view layer_prefix = "layer-";
inline constexpr std::string_view memory_prefix = "memory-";
inline constexpr std::string_view firmware_prefix = "firmware-";
inline constexpr std::string_view libvirt_has_firmware_name = "lent-firmware";

/// Calls fsync(2) on a file or a folder.
inline void flush_to_disk(const std::filesystem::path& path) {
    if (::fsync(open_file(path, O_RDONLY).get()) != 0) {
        throw errno_error("Cannot write '" + path.string() + "'");
    }
}

/// Makes a new file private to its owner, and durable.
inline void finish_file(const std::filesystem::path& file) {
    std::filesystem::permissions(file, std::filesystem::perms::group_all | std::filesystem::perms::others_all,
                                 std::filesystem::perm_options::remove);
    flush_to_disk(file);
}

/// The files in the folder of a screen or of a save (see Disks). Only the overlay ever changes. Every other
/// file has a unique name, and may be hard-linked under that name into any number of folders.
struct DiskFiles {
    /// The qcow2 file that the VM writes to. Empty for a save, which is read-only.
    std::filesystem::path overlay;
    /// The files below the overlay, from the image up. Each layer's backing file is the layer before it.
    std::vector<std::filesystem::path> layers;
    /// The saved VM memory that matches the disk's current contents. Empty if there is none.
    std::filesystem::path memory;
    /// The file with UEFI's variables and the TPM's state, if the machine has them (see firmware.hpp).
    std::filesystem::path firmware;

    /// Whether the current UEFI and TPM state is in libvirt's folders, so that our `firmware` file is stale.
    bool firmware_is_lent() const { return firmware.filename() == libvirt_has_firmware_name; }

    /// Lists the files that other folders may link: the layers, the firmware and the memory.
    std::vector<std::filesystem::path> shared() const {
        std::vector<std::filesystem::path> files = layers;
        for (const std::filesystem::path& file : {firmware, memory}) {
            if (!file.empty()) {
                files.push_back(file);
            }
        }
        return files;
    }
};

/// Keeps a private folder for each id. Even if the server is killed, a folder is either complete or absent.
/// Shared files are hard links, so the file system frees each one when its last user is removed.
class DiskFolders {
public:
    /// A folder that is being filled. The destructor removes a draft that was not published.
    class Draft {
    public:
        Draft(const DiskFolders& folders, std::string id)
            : folders_(folders), id_(std::move(id)), folder_(folders.scratch_for(id_)) {
            make_folder(folder_, 0700);
        }

        Draft(const Draft&) = delete;

        ~Draft() {
            std::error_code left_for_the_next_start;
            std::filesystem::remove_all(folder_, left_for_the_next_start);
        }

        const std::filesystem::path& folder() const { return folder_; }

        /// Hard-links the file into the draft, and returns the link's path.
        std::filesystem::path link(const std::filesystem::path& file) const {
            std::filesystem::path link = folder_ / file.filename();
            std::filesystem::create_hard_link(file, link);
            return link;
        }

        /// Renames the draft to the id's folder, replacing any old one. New files need finish_file() first.
        void publish() {
            flush_to_disk(folder_);
            const std::filesystem::path place = folders_.folder_of(id_);
            const std::filesystem::path away = folders_.scratch_for(id_);
            const bool replaces = exists(place);
            if (replaces) {
                std::filesystem::rename(place, away);
            }
            ScopeGuard put_back([&] {
                if (replaces) {
                    std::filesystem::rename(away, place);
                }
            });
            std::filesystem::rename(folder_, place);
            put_back.dismiss();
            flush_to_disk(folders_.folder_);
            std::filesystem::remove_all(away);
        }

    private:
        const DiskFolders& folders_;
        const std::string id_;
        const std::filesystem::path folder_;
    };

    explicit DiskFolders(const std::filesystem::path& folder) {
        make_folder(folder, 0700);
        // libvirt needs absolute paths, and AppArmor matches a file's path after resolving symlinks.
        folder_ = std::filesystem::canonical(folder);
    }

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path folder_of(const std::string& id) const { return folder_ / plain_id(id); }

    std::optional<DiskFiles> find(const std::string& id) const {
        const std::filesystem::path folder = folder_of(id);
        DiskFiles files;
        for (const std::string& name : names_in(folder)) {
            if (name == overlay_name) {
                files.overlay = folder / name;
            } else if (name.starts_with(base_prefix) || name.starts_with(layer_prefix)) {
                files.layers.push_back(folder / name);
            } else if (name.starts_with(memory_prefix)) {
                files.memory = folder / name;
            } else if (name.starts_with(firmware_prefix) || name == libvirt_has_firmware_name) {
                files.firmware = folder / name;
            }
        }
        return files.layers.empty() ? std::nullopt : std::optional(files);
    }

    /// Throws if the id has no files.
    DiskFiles files(const std::string& id) const {
        if (std::optional<DiskFiles> files = find(id)) {
            return std::move(*files);
        }
        throw Error(Code::Internal,
                    "The disk in '" + folder_of(id).string() + "' is missing. Restore it from a backup.");
    }

    std::vector<std::string> ids() const {
        std::vector<std::string> ids = names_in(folder_);
        std::erase_if(ids, [](const std::string& name) { return !is_plain_id(name); });
        return ids;
    }

    void remove(const std::string& id) const {
        const std::filesystem::path away = scratch_for(id);
        std::error_code failure;
        std::filesystem::rename(folder_of(id), away, failure);
        // The rename can fail on a full disk, and the folder is then removed in place.
        std::filesystem::remove_all(failure ? folder_of(id) : away);
    }

    /// Removes the folders that a killed server was making or removing. Call it only as the server starts.
    void remove_drafts() const {
        for (const std::string& name : names_in(folder_)) {
            if (name.find(draft_infix) != std::string::npos) {
                std::filesystem::remove_all(folder_ / name);
            }
        }
    }

private:
    static constexpr std::string_view draft_infix = ".draft-";

    std::filesystem::path scratch_for(const std::string& id) const {
        return folder_of(id).concat(draft_infix).concat(random_text(8));
    }

    std::filesystem::path folder_;
};

}  // namespace screenhost::hypervisor
