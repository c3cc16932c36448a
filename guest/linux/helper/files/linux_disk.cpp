#include "guest/linux/helper/files/linux_disk.hpp"

#include <array>
#include <climits>
#include <cstdio>

#include <fcntl.h>
#include <sys/stat.h>

#include "guest/linux/folder.hpp"
#include "guest/linux/helper/files/user_files.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// Returns the access and modification times for utimensat().
std::array<timespec, 2> times_of(const wire::FolderItem& item) {
    const std::int64_t ms = std::max<std::int64_t>(item.modified_ms, 0);
    return {{{0, UTIME_OMIT}, {ms / 1000, ms % 1000 * 1'000'000}}};
}

class LinuxDisk final : public UserDisk {
public:
    explicit LinuxDisk(User user) : user_(std::move(user)), as_user_(user_) {}

    std::string absolute(const std::string& path) override { return absolute_path(user_, path); }

    std::string native(const std::string& path) override {
        // Resolve only the folder above, so that the path of a link still names the link.
        const std::string name = name_in_folder(path);
        const bool is_plain = !name.empty() && name != "." && name != "..";
        std::array<char, PATH_MAX> real{};
        if (::realpath((is_plain ? parent_of(path) : path).c_str(), real.data()) == nullptr) {
            return path;
        }
        const std::string resolved = real.data();
        return is_plain ? resolved + (resolved == "/" ? "" : "/") + name : resolved;
    }

    void check_item_path(const std::string& /*path*/) override {}

    std::optional<wire::FolderItem> status(const std::string& path, Links links) override {
        struct stat found{};
        if (::fstatat(AT_FDCWD, path.c_str(), &found, links == Links::Follow ? 0 : AT_SYMLINK_NOFOLLOW) !=
            0) {
            require(errno == ENOENT || errno == ENOTDIR, "Cannot look at", path);
            return std::nullopt;
        }
        return wire::FolderItem{
            .type = entry_type_of(found.st_mode),
            .mode = found.st_mode & ALLPERMS,
            .size = static_cast<std::uint64_t>(found.st_size),
            .modified_ms = found.st_mtim.tv_sec * 1000 + found.st_mtim.tv_nsec / 1'000'000,
            .link = S_ISLNK(found.st_mode) ? link_target(path) : ""};
    }

    std::optional<Identity> identity(const std::string& path, Links links) override {
        struct stat found{};
        const bool exists = (links == Links::Follow ? ::stat : ::lstat)(path.c_str(), &found) == 0;
        return exists ? std::optional(Identity{found.st_dev, found.st_ino}) : std::nullopt;
    }

    bool allows(const std::string& path, Right right) override {
        return ::faccessat(AT_FDCWD, path.c_str(), right == Right::Read ? R_OK : W_OK, AT_EACCESS) == 0;
    }

    std::vector<std::string> names_in(const std::string& folder) override {
        std::vector<std::string> names;
        for_each_entry(folder, [&](const dirent& entry) { names.emplace_back(entry.d_name); });
        return names;
    }

    std::unique_ptr<OpenFile> open(const std::string& path) override { return open_regular_file(path); }

    void write_file(const std::string& path, const wire::FolderItem& item,
                    const std::function<void(const Write&)>& fill) override {
        const mode_t mode = item.mode & ACCESSPERMS;
        const auto create = [&] {
            return ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
        };
        Fd file(create());
        if (!file && errno == EEXIST && ::unlink(path.c_str()) == 0) {
            file = Fd(create());
        }
        require(static_cast<bool>(file), "Cannot write", item.path);
        fill([&](std::string_view bytes) { require(write_fully(file, bytes), "Cannot write", item.path); });
        // The daemon's umask has taken these bits away. Errors are ignored, as some file systems have no
        // modes.
        if ((mode & 022) != 0) {
            ::fchmod(file.get(), mode);
        }
        ::futimens(file.get(), times_of(item).data());
    }

    void make_folder(const std::string& path, std::uint32_t mode) override {
        if (::mkdir(path.c_str(), mode) != 0) {
            const int error = errno;
            const std::optional<wire::FolderItem> found = status(path, Links::Follow);
            if (!found || found->type != wire::EntryType::Dir) {
                throw system_refusal("Cannot make the folder '" + path + "'", error);
            }
        }
    }

    void make_symlink(const std::string& path, const wire::FolderItem& item) override {
        require(::symlink(item.link.c_str(), path.c_str()) == 0, "Cannot make the link", item.path);
        ::utimensat(AT_FDCWD, path.c_str(), times_of(item).data(), AT_SYMLINK_NOFOLLOW);
    }

    void make_hard_link(const std::string& path, const std::string& existing) override {
        require(::link(existing.c_str(), path.c_str()) == 0, "Cannot make the hard link", path);
    }

    void set_folder_status(const std::string& path, const wire::FolderItem& item) override {
        ::utimensat(AT_FDCWD, path.c_str(), times_of(item).data(), 0);
        ::chmod(path.c_str(), item.mode & ACCESSPERMS);
    }

    void rename(const std::string& from, const std::string& to, IfTaken if_taken) override {
        const auto rename_with = [&](unsigned flags) {
            return ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags) == 0;
        };
        // NFS and some FUSE file systems know no flags. There, the caller's own check has to do.
        if (!rename_with(if_taken == IfTaken::Refuse ? RENAME_NOREPLACE : 0) &&
            !(errno == EINVAL && rename_with(0))) {
            const int error = errno;
            throw system_refusal("Cannot move '" + from + "' to '" + to + "'", error);
        }
    }

    void remove(const std::string& path, wire::EntryType type) override {
        const int flags = type == wire::EntryType::Dir ? AT_REMOVEDIR : 0;
        require(::unlinkat(AT_FDCWD, path.c_str(), flags) == 0, "Cannot delete", path);
    }

    void flush(const std::string& folder) override {
        if (const Fd opened{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)}) {
            require(::syncfs(opened.get()) == 0, "Cannot flush", folder);
        } else {
            ::sync();
        }
    }

private:
    static void require(bool succeeded, const char* failure, const std::string& path) {
        if (!succeeded) {
            const int error = errno;
            throw system_refusal(failure + (" '" + path + "'"), error);
        }
    }

    const User user_;
    const AsUser as_user_;
};

}  // namespace

std::unique_ptr<UserDisk> open_disk_as(const User& user) {
    return std::make_unique<LinuxDisk>(user);
}

}  // namespace screenhost::guest
