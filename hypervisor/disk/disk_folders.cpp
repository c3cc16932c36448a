#include "hypervisor/disk/disk_folders.hpp"

#include <fcntl.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/system/fd.hpp"
#include "hypervisor/folders.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view draft_infix = ".draft-";

}  // namespace

void flush_to_disk(const fs::path& path) {
    if (::fsync(open_file(path, O_RDONLY).get()) != 0) {
        throw errno_error("Cannot write '" + path.string() + "'");
    }
}

void finish_file(const fs::path& file) {
    fs::permissions(file, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove);
    flush_to_disk(file);
}

std::vector<fs::path> DiskFiles::shared() const {
    std::vector<fs::path> files = layers;
    for (const fs::path& file : {firmware, memory}) {
        if (!file.empty()) {
            files.push_back(file);
        }
    }
    return files;
}

DiskFolders::Draft::Draft(const DiskFolders& folders, std::string id)
    : folders_(folders), id_(std::move(id)), folder_(folders.scratch_for(id_)) {
    make_folder(folder_, 0700);
}

DiskFolders::Draft::~Draft() {
    std::error_code left_for_the_next_start;
    fs::remove_all(folder_, left_for_the_next_start);
}

fs::path DiskFolders::Draft::link(const fs::path& file) const {
    fs::path link = folder_ / file.filename();
    fs::create_hard_link(file, link);
    return link;
}

void DiskFolders::Draft::publish() {
    flush_to_disk(folder_);
    const fs::path place = folders_.folder_of(id_);
    const fs::path away = folders_.scratch_for(id_);
    const bool replaces = exists(place);
    if (replaces) {
        fs::rename(place, away);
    }
    ScopeGuard put_back([&] {
        if (replaces) {
            fs::rename(away, place);
        }
    });
    fs::rename(folder_, place);
    put_back.dismiss();
    flush_to_disk(folders_.folder_);
    fs::remove_all(away);
}

DiskFolders::DiskFolders(const fs::path& folder) {
    make_folder(folder, 0700);
    // libvirt needs absolute paths, and AppArmor judges a file by its path without symlinks.
    folder_ = fs::canonical(folder);
}

fs::path DiskFolders::scratch_for(const std::string& id) const {
    return folder_of(id).concat(draft_infix).concat(random_text(8));
}

std::optional<DiskFiles> DiskFolders::find(const std::string& id) const {
    const fs::path folder = folder_of(id);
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

DiskFiles DiskFolders::files(const std::string& id) const {
    if (std::optional<DiskFiles> files = find(id)) {
        return std::move(*files);
    }
    throw Error(Code::Internal,
                "The disk in '" + folder_of(id).string() + "' is missing. Restore it from a backup.");
}

std::vector<std::string> DiskFolders::ids() const {
    std::vector<std::string> ids = names_in(folder_);
    std::erase_if(ids, [](const std::string& name) { return !is_plain_id(name); });
    return ids;
}

void DiskFolders::remove(const std::string& id) const {
    const fs::path away = scratch_for(id);
    std::error_code failure;
    fs::rename(folder_of(id), away, failure);
    // The rename can fail on a full disk, and the folder is then removed in place.
    fs::remove_all(failure ? folder_of(id) : away);
}

void DiskFolders::remove_drafts() const {
    for (const std::string& name : names_in(folder_)) {
        if (name.find(draft_infix) != std::string::npos) {
            fs::remove_all(folder_ / name);
        }
    }
}

}  // namespace screenhost::hypervisor
