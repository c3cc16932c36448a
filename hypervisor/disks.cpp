#include "hypervisor/disks.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/fd.hpp"
#include "common/process.hpp"
#include "common/undo.hpp"
#include "hypervisor/folders.hpp"
#include "hypervisor/instance.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view overlay_name = "disk.qcow2";
constexpr std::string_view base_prefix = "base-";

void flush_to_disk(const fs::path& path) {
    if (::fsync(open_file(path, O_RDONLY).get()) != 0) {
        throw errno_error("Cannot write '" + path.string() + "'");
    }
}

/// Gives a finished file its real name, so that a file with that name is always whole.
void publish_draft(const fs::path& draft, const fs::path& path) {
    fs::permissions(draft, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove);
    flush_to_disk(draft);
    fs::rename(draft, path);
    flush_to_disk(path.parent_path());
}

/// A file name that differs for each build of each image.
std::string base_name(const Fd& image) {
    struct stat status {};
    if (::fstat(image.get(), &status) != 0) {
        throw errno_error("Cannot read the image's disk");
    }
    return fmt::format("{}{:x}-{:x}-{:x}{:08x}.qcow2", base_prefix, status.st_ino, status.st_size,
                       status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool try_link(const fs::path& from, const fs::path& to) {
    return ::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

Disks::Disks(const fs::path& folder) {
    make_folder(folder, 0700);
    // libvirt needs absolute paths, and AppArmor judges a file by its path without symlinks.
    folder_ = fs::canonical(folder);
}

fs::path Disks::folder_of(const std::string& id) const {
    return folder_ / plain_id(id);
}

void Disks::create(const std::string& id, const fs::path& image_disk, int size_gb) {
    const fs::path folder = folder_of(id);
    if (is_whole(id)) {
        return;
    }
    remove(id);
    make_folder(folder, 0700);
    Undo undo([&] { remove(id); });
    const fs::path base = add_base(id, image_disk);
    const fs::path draft = folder / "disk.draft";
    // The base's name is relative, so that the state folder can be moved.
    run_checked({"qemu-img", "create", "-q", "-f", "qcow2", "-u", "-F", "qcow2", "-b", base.filename(), draft,
                 fmt::format("{}G", size_gb)});
    publish_draft(draft, folder / overlay_name);
    flush_to_disk(folder_);
    undo.dismiss();
}

fs::path Disks::add_base(const std::string& id, const fs::path& image_disk) {
    // Through the descriptor, all steps see one file even if the image is rebuilt meanwhile.
    const Fd image = open_file(image_disk, O_RDONLY);
    const fs::path source = fmt::format("/proc/self/fd/{}", image.get());
    fs::path base = folder_of(id) / base_name(image);
    if (try_link(source, base)) {
        return base;
    }

    const KeyedMutex::Lock lock(copying_, base.filename());
    for (const std::string& other : ids()) {
        if (try_link(folder_ / other / base.filename(), base)) {
            return base;
        }
    }
    const auto size_mb = static_cast<std::int64_t>(fs::file_size(source) >> 20);
    if (size_mb >= free_mb()) {
        throw Error(Code::NoCapacity,
                    fmt::format("The image needs {} MiB in the server's state folder, which has {} MiB free. "
                                "Free some space, or keep images and state on one file system.",
                                size_mb, free_mb()))
            .retry_after(std::chrono::minutes(1));
    }
    spdlog::info("Copying '{}' ({} MiB) into the state folder, since it cannot be linked there",
                 image_disk.string(), size_mb);
    const fs::path draft = folder_of(id) / "base.draft";
    fs::copy_file(source, draft);
    publish_draft(draft, base);
    return base;
}

DiskFiles Disks::prepare(const std::string& id, const std::string& base_name) const {
    make_folder(folder_of(id), 0700);
    return {folder_of(id) / overlay_name, folder_of(id) / base_name};
}

void Disks::remove(const std::string& id) {
    // The overlay goes first: while it exists, the disk counts as whole.
    fs::remove(folder_of(id) / overlay_name);
    fs::remove_all(folder_of(id));
}

std::vector<std::string> Disks::ids() const {
    std::vector<std::string> ids = names_in(folder_);
    std::erase_if(ids, [](const std::string& name) { return !is_plain_id(name); });
    return ids;
}

bool Disks::is_whole(const std::string& id) const {
    return fs::exists(folder_of(id) / overlay_name);
}

DiskFiles Disks::files(const std::string& id) const {
    const fs::path folder = folder_of(id);
    for (const std::string& name : names_in(folder)) {
        if (name.starts_with(base_prefix) && is_whole(id)) {
            return {folder / overlay_name, folder / name};
        }
    }
    throw Error(Code::Internal, "The screen's disk is missing from '" + folder.string() +
                                    "'. Restore that folder from a backup, or delete the screen.");
}

std::int64_t Disks::free_mb() const {
    return static_cast<std::int64_t>(fs::space(folder_).available >> 20);
}

}  // namespace screenhost::hypervisor
