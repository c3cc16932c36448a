#include "guest/windows/windows_disk.hpp"

#include <algorithm>

#include "guest/windows/paths.hpp"
#include "guest/windows/user.hpp"

namespace screenhost::guest {
namespace {

std::wstring with_backslashes(const std::string& path) {
    std::wstring converted = wide(path);
    std::replace(converted.begin(), converted.end(), L'/', L'\\');
    return converted.ends_with(L':') ? converted + L'\\' : converted;
}

std::wstring system_path(const std::string& path) {
    return long_path(with_backslashes(path));
}

/// Opens a file or folder only to look at it or to set its times. Returns null if that fails.
Handle open_for_status(const std::string& path, DWORD access, DWORD flags) {
    HANDLE file = ::CreateFileW(system_path(path).c_str(), access, shared_with_all, nullptr, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
    return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);  // NOLINT(performance-no-int-to-ptr)
}

Handle open_to_look(const std::string& path, UserDisk::Links links) {
    return open_for_status(path, FILE_READ_ATTRIBUTES,
                           links == UserDisk::Links::Follow ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
}

std::optional<BY_HANDLE_FILE_INFORMATION> information_on(const Handle& file) {
    BY_HANDLE_FILE_INFORMATION found{};
    return file && ::GetFileInformationByHandle(file.get(), &found) != 0 ? std::optional(found)
                                                                         : std::nullopt;
}

/// Whether programs would open a device in place of the path's last name, as with `NUL` or `com1.txt`.
bool names_a_device(const std::string& path) {
    std::string stem = path.substr(path.rfind('/') + 1);
    stem = stem.substr(0, stem.find('.'));
    ::CharLowerA(stem.data());
    const bool is_numbered = stem.size() == 4 && stem[3] >= '1' && stem[3] <= '9';
    return is_numbered ? stem.starts_with("com") || stem.starts_with("lpt")
                       : stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

void set_modified(const Handle& file, std::int64_t modified_ms) {
    const auto ticks = static_cast<std::uint64_t>(modified_ms + from_1601_to_1970_ms) * 10'000;
    const FILETIME time{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
    ::SetFileTime(file.get(), nullptr, nullptr, &time);
}

/// Returns where a link leads in the end, or nothing if it leads nowhere.
std::string final_path(const std::string& link) {
    std::wstring path(32768, L'\0');
    const Handle file = open_for_status(link, 0, 0);
    path.resize(file ? ::GetFinalPathNameByHandleW(file.get(), path.data(), path.size(), 0) : 0);
    return narrow(path.starts_with(LR"(\\?\)") ? path.substr(4) : path);
}

class WindowsDisk final : public UserDisk {
public:
    std::string absolute(const std::string& path) override {
        std::string full = narrow(user_.absolute_path(path));
        std::replace(full.begin(), full.end(), '\\', '/');
        return full;
    }

    std::string native(const std::string& path) override { return narrow(with_backslashes(path)); }

    void check_item_path(const std::string& path) override {
        // Windows drops a dot or a space at the end of a name, so such a file could not be opened again.
        const std::string ended = path + "/";
        if (path.find_first_of("\\:<>\"|?*") != std::string::npos || ended.find("./") != std::string::npos ||
            ended.find(" /") != std::string::npos || names_a_device(path)) {
            throw wire::Refusal(wire::Fault::Invalid,
                                "'" + path +
                                    "' is no name of a file on Windows. It has one of \\ : < > \" | ? *, "
                                    "ends in a dot or a space, or is a device's, such as NUL.");
        }
    }

    std::optional<wire::FolderItem> status(const std::string& path, Links links) override {
        const Handle file = open_to_look(path, links);
        const std::optional<BY_HANDLE_FILE_INFORMATION> found = information_on(file);
        if (!found) {
            const DWORD error = ::GetLastError();
            check(error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND, "Cannot look at", path);
            return std::nullopt;
        }
        const DWORD attributes = found->dwFileAttributes;
        wire::FolderItem item{.mode = (attributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0444U : 0644U,
                              .size = std::uint64_t{found->nFileSizeHigh} << 32 | found->nFileSizeLow,
                              .modified_ms = unix_ms(found->ftLastWriteTime)};
        FILE_ATTRIBUTE_TAG_INFO tag{};
        if (links == Links::Describe && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
            ::GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag) != 0 &&
            IsReparseTagNameSurrogate(tag.ReparseTag) != 0) {
            item.type = wire::EntryType::Symlink;
            item.link = final_path(path);
        } else if (is_folder(attributes)) {
            item.type = wire::EntryType::Dir;
            item.mode = 0755;
        }
        return item;
    }

    std::optional<Identity> identity(const std::string& path, Links links) override {
        const std::optional<BY_HANDLE_FILE_INFORMATION> found = information_on(open_to_look(path, links));
        if (!found) {
            return std::nullopt;
        }
        return Identity{found->dwVolumeSerialNumber,
                        std::uint64_t{found->nFileIndexHigh} << 32 | found->nFileIndexLow};
    }

    // Access lists are too varied to judge beforehand, so the step itself reports a refusal.
    bool allows(const std::string& /*path*/, Right /*right*/) override { return true; }

    std::vector<std::string> names_in(const std::string& folder) override {
        std::vector<std::string> names;
        for_each_entry(with_backslashes(folder),
                       [&](wire::Entry entry) { names.push_back(std::move(entry.name)); });
        return names;
    }

    std::unique_ptr<OpenFile> open(const std::string& path) override {
        return open_regular_file(with_backslashes(path));
    }

    void write_file(const std::string& path, const wire::FolderItem& item,
                    const std::function<void(const Write&)>& fill) override {
        const std::string failure = "Cannot write '" + item.path + "'";
        // Refuse a second file of one name. It may differ only in case, and the first would be lost.
        const Handle file = owned(
            ::CreateFileW(system_path(path).c_str(), GENERIC_WRITE, shared_with_all, nullptr, CREATE_NEW,
                          (item.mode & 0200) == 0 ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL, nullptr),
            failure.c_str());
        fill([&](std::string_view bytes) {
            DWORD count = 0;
            require(::WriteFile(file.get(), bytes.data(), bytes.size(), &count, nullptr) != 0,
                    failure.c_str());
        });
        set_modified(file, item.modified_ms);
    }

    void make_folder(const std::string& path, std::uint32_t /*mode*/) override {
        check(::CreateDirectoryW(system_path(path).c_str(), nullptr) != 0 ||
                  (::GetLastError() == ERROR_ALREADY_EXISTS &&
                   is_folder(attributes_of(with_backslashes(path)))),
              "Cannot make the folder", path);
    }

    void make_symlink(const std::string& path, const wire::FolderItem& item) override {
        const std::wstring link = with_backslashes(path);
        const std::wstring leads_to = with_backslashes(item.link);
        const bool is_absolute = leads_to.starts_with(L'\\') || leads_to.find(L':') != std::wstring::npos;
        const std::wstring whole = is_absolute ? leads_to : link.substr(0, link.rfind(L'\\') + 1) + leads_to;
        const DWORD kind = is_folder(::GetFileAttributesW(whole.c_str())) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
        check(::CreateSymbolicLinkW(long_path(link).c_str(), leads_to.c_str(),
                                    kind | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE) != 0,
              "Cannot make the link", path);
    }

    void make_hard_link(const std::string& path, const std::string& existing) override {
        check(::CreateHardLinkW(system_path(path).c_str(), system_path(existing).c_str(), nullptr) != 0,
              "Cannot make the hard link", path);
    }

    void set_folder_status(const std::string& path, const wire::FolderItem& item) override {
        set_modified(open_for_status(path, FILE_WRITE_ATTRIBUTES, 0), item.modified_ms);
    }

    void rename(const std::string& from, const std::string& to, IfTaken if_taken) override {
        const bool replaces = if_taken == IfTaken::Replace;
        if (replaces) {
            make_writable(to);
        }
        if (const DWORD error = move_patiently(system_path(from), system_path(to),
                                               replaces ? MOVEFILE_REPLACE_EXISTING : 0)) {
            throw system_refusal("Cannot move '" + native(from) + "' to '" + native(to) + "'", error);
        }
    }

    void remove(const std::string& path, wire::EntryType /*type*/) override {
        // A link to a folder is removed as a folder is, which leaves what it leads to.
        const auto erase = is_folder(make_writable(path)) ? ::RemoveDirectoryW : ::DeleteFileW;
        check(erase(system_path(path).c_str()) != 0, "Cannot delete", path);
    }

    // Only an administrator can flush a whole drive, and flushing each file would be far too slow.
    void flush(const std::string& /*folder*/) override {}

private:
    void check(bool succeeded, const char* failure, const std::string& path) {
        if (!succeeded) {
            const DWORD error = ::GetLastError();
            throw system_refusal(failure + (" '" + native(path) + "'"), error);
        }
    }

    /// Clears the read-only attribute, which forbids a delete. Returns the attributes as they were.
    static DWORD make_writable(const std::string& path) {
        const DWORD attributes = attributes_of(with_backslashes(path));
        if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
            ::SetFileAttributesW(system_path(path).c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
        }
        return attributes;
    }

    const User user_;
    const AsUser as_user_{user_};
};

}  // namespace

std::unique_ptr<UserDisk> open_users_disk() {
    return std::make_unique<WindowsDisk>();
}

}  // namespace screenhost::guest
