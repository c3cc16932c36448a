#include "guest/windows/user_files.hpp"

#include "guest/core/folder_page.hpp"
#include "guest/windows/user.hpp"

namespace screenhost::guest {
namespace {

constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Returns the form of an absolute path that Windows allows to be longer than 260 characters.
std::wstring long_path(const std::wstring& path) {
    return path.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + path.substr(1) : LR"(\\?\)" + path;
}

DWORD attributes_of(const std::wstring& path) {
    return ::GetFileAttributesW(long_path(path).c_str());
}

bool is_folder(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

/// Returns the path's parent folder, with a trailing backslash.
std::wstring folder_above(const std::wstring& path) {
    return path.substr(0, path.find_last_of(L'\\', path.size() - 2) + 1);
}

/// Returns the path's ancestors that do not exist, outermost first.
std::vector<std::wstring> missing_folders(const std::wstring& path) {
    std::vector<std::wstring> missing;
    for (std::wstring folder = folder_above(path);
         folder.size() > 3 && attributes_of(folder) == INVALID_FILE_ATTRIBUTES;
         folder = folder_above(folder)) {
        missing.insert(missing.begin(), folder);
    }
    return missing;
}

/// Holds an upload. Until the commit, Windows deletes the file when its handle closes, even if the daemon is
/// killed.
class StagedFile final : public NewFile {
public:
    StagedFile(const std::string& path, std::optional<std::uint32_t> mode)
        : target_(user_.absolute_path(path)),
          failure_("Cannot write '" + narrow(target_) + "'"),
          mode_(mode) {
        const AsUser as_user(user_);
        if (target_.ends_with(L'\\') || is_folder(attributes_of(target_))) {
            throw wire::Refusal(wire::Fault::Invalid,
                                failure_ + ": it is a folder. Give the path of a file.");
        }
        // A replaced file keeps its access control list.
        std::vector<char> access(64 << 10);
        DWORD size = 0;
        const bool replaces = ::GetFileSecurityW(long_path(target_).c_str(), DACL_SECURITY_INFORMATION,
                                                 access.data(), access.size(), &size) != 0;
        SECURITY_ATTRIBUTES security{sizeof security, replaces ? access.data() : nullptr, FALSE};
        // Missing folders are made only at the commit. They will be on the same drive as the nearest existing
        // folder, so the file is staged there.
        const std::vector<std::wstring> missing = missing_folders(target_);
        std::wstring place = folder_above(missing.empty() ? target_ : missing.front());
        // Users may create folders but not files in the system drive's root, so stage in the home folder.
        if (const std::wstring home = user_.absolute_path("~");
            !missing.empty() && place.size() == 3 && ::_wcsnicmp(place.c_str(), home.c_str(), 3) == 0) {
            place = home + L'\\';
        }
        scrap_ = long_path(place) + L".screenhost-" + std::to_wstring(wire::new_nonce());
        file_ = owned(::CreateFileW(scrap_.c_str(), GENERIC_WRITE | DELETE, shared_with_all, &security,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr),
                      failure_.c_str());
        // Wine makes the new file read-only if its access control list came from a read-only file.
        ::SetFileAttributesW(scrap_.c_str(), FILE_ATTRIBUTE_NORMAL);
        doom(true);
    }

    void write(std::string_view bytes) override {
        DWORD count = 0;
        require(::WriteFile(file_.get(), bytes.data(), bytes.size(), &count, nullptr) != 0, failure_.c_str());
    }

    void sync() override { require(::FlushFileBuffers(file_.get()) != 0, failure_.c_str()); }

    std::string commit() override {
        const AsUser as_user(user_);
        const std::vector<std::wstring> missing = missing_folders(target_);
        doom(false);
        file_.reset();
        for (const std::wstring& folder : missing) {
            ::CreateDirectoryW(long_path(folder).c_str(), nullptr);
        }
        // Clear the target's read-only attribute first, since a read-only file cannot be replaced.
        const DWORD before = attributes_of(target_);
        const bool was_read_only =
            before != INVALID_FILE_ATTRIBUTES && (before & FILE_ATTRIBUTE_READONLY) != 0;
        if (was_read_only) {
            ::SetFileAttributesW(long_path(target_).c_str(), FILE_ATTRIBUTE_NORMAL);
        }
        if (const DWORD error = put_in_place()) {
            if (was_read_only) {
                ::SetFileAttributesW(long_path(target_).c_str(), before);
            }
            ::DeleteFileW(scrap_.c_str());
            std::for_each(missing.rbegin(), missing.rend(),
                          [](const auto& folder) { ::RemoveDirectoryW(long_path(folder).c_str()); });
            throw system_refusal(failure_, error);
        }
        if (mode_ ? (*mode_ & 0200) == 0 : was_read_only) {
            ::SetFileAttributesW(long_path(target_).c_str(), FILE_ATTRIBUTE_READONLY);
        }
        return narrow(target_);
    }

private:
    void doom(bool doomed) {
        FILE_DISPOSITION_INFO disposition{static_cast<BOOLEAN>(doomed)};
        require(::SetFileInformationByHandle(file_.get(), FileDispositionInfo, &disposition,
                                             sizeof disposition) != 0,
                failure_.c_str());
    }

    /// Moves the staged file to its target, and returns the Windows error code. The move is retried, since a
    /// virus scanner holds each new file open for a moment.
    DWORD put_in_place() const {
        for (int tries_left = 10;; --tries_left) {
            if (::MoveFileExW(scrap_.c_str(), long_path(target_).c_str(),
                              MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0) {
                return ERROR_SUCCESS;
            }
            if (const DWORD error = ::GetLastError();
                tries_left == 0 || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)) {
                return error;
            }
            ::Sleep(50);
        }
    }

    const User user_;
    const std::wstring target_;
    const std::string failure_;
    const std::optional<unsigned> mode_;
    std::wstring scrap_;
    Handle file_;
};

class RegularFile final : public OpenFile {
public:
    explicit RegularFile(const std::wstring& path) : failure_("Cannot read '" + narrow(path) + "'") {
        if (is_folder(attributes_of(path))) {
            throw wire::Refusal(wire::Fault::Invalid,
                                failure_ + ": it is a folder. List it, or pack it with a command.");
        }
        file_ = owned(::CreateFileW(long_path(path).c_str(), GENERIC_READ, shared_with_all, nullptr,
                                    OPEN_EXISTING, 0, nullptr),
                      failure_.c_str());
        require(::GetFileSizeEx(file_.get(), &size_) != 0, failure_.c_str());
    }

    std::uint64_t size() const override { return size_.QuadPart; }

    std::string read(std::uint64_t offset, std::size_t length) override {
        std::string bytes(length, '\0');
        DWORD count = 0;
        LARGE_INTEGER place{};
        place.QuadPart = static_cast<LONGLONG>(offset);
        require(::SetFilePointerEx(file_.get(), place, nullptr, FILE_BEGIN) != 0 &&
                    ::ReadFile(file_.get(), bytes.data(), length, &count, nullptr) != 0,
                failure_.c_str());
        bytes.resize(count);
        return bytes;
    }

private:
    const std::string failure_;
    Handle file_;
    LARGE_INTEGER size_{};
};

wire::Entry entry_of(const WIN32_FIND_DATAW& found) {
    const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
    const bool link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                      IsReparseTagNameSurrogate(found.dwReserved0) != 0;
    const FILETIME time = found.ftLastWriteTime;
    return {narrow(found.cFileName),
            link                                ? wire::EntryType::Symlink
            : is_folder(found.dwFileAttributes) ? wire::EntryType::Dir
                                                : wire::EntryType::File,
            joined(found.nFileSizeHigh, found.nFileSizeLow),
            static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime) / 10'000) -
                from_1601_to_1970_ms};
}

}  // namespace

std::unique_ptr<NewFile> UserFiles::create(const std::string& path, std::optional<std::uint32_t> mode) {
    return std::make_unique<StagedFile>(path, mode);
}

std::unique_ptr<OpenFile> UserFiles::open(const std::string& path) {
    const User user;
    const std::wstring file = user.absolute_path(path);
    const AsUser as_user(user);
    return std::make_unique<RegularFile>(file);
}

std::vector<wire::Entry> UserFiles::list(const std::string& path, const std::optional<wire::Entry>& after,
                                         std::size_t limit) {
    const User user;
    const std::wstring folder = user.absolute_path(path);
    const std::string failure = "Cannot list '" + narrow(folder) + "'";
    const AsUser as_user(user);
    const DWORD attributes = attributes_of(folder);
    require(attributes != INVALID_FILE_ATTRIBUTES, failure.c_str());
    if (!is_folder(attributes)) {
        throw wire::Refusal(wire::Fault::Invalid, failure + ": it is not a folder.");
    }
    WIN32_FIND_DATAW found{};
    HANDLE first = ::FindFirstFileExW(
        (long_path(folder) + (folder.ends_with(L'\\') ? L"*" : LR"(\*)")).c_str(), FindExInfoBasic, &found,
        FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
    // Finding nothing is not an error: the root of an empty drive does not even have `.` and `..`.
    if (first == INVALID_HANDLE_VALUE) {  // NOLINT(performance-no-int-to-ptr)
        require(::GetLastError() == ERROR_FILE_NOT_FOUND, failure.c_str());
        return {};
    }
    const std::unique_ptr<void, decltype(&::FindClose)> search(first, &::FindClose);
    FolderPage page(after, limit);
    do {
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
            page.offer(entry_of(found));
        }
    } while (::FindNextFileW(search.get(), &found) != 0);
    require(::GetLastError() == ERROR_NO_MORE_FILES, failure.c_str());
    return page.entries();
}

}  // namespace screenhost::guest
