#include "guest/windows/user_files.hpp"

#include "guest/core/folder_page.hpp"
#include "guest/windows/paths.hpp"
#include "guest/windows/user.hpp"

namespace screenhost::guest {
namespace {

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
        if (const DWORD error = move_patiently(scrap_, long_path(target_),
                                               MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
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

    const User user_;
    const std::wstring target_;
    const std::string failure_;
    const std::optional<unsigned> mode_;
    std::wstring scrap_;
    Handle file_;
};

}  // namespace

std::unique_ptr<NewFile> UserFiles::create(const std::string& path, std::optional<std::uint32_t> mode) {
    return std::make_unique<StagedFile>(path, mode);
}

std::unique_ptr<OpenFile> UserFiles::open(const std::string& path) {
    const User user;
    const std::wstring file = user.absolute_path(path);
    const AsUser as_user(user);
    return open_regular_file(file);
}

std::vector<wire::Entry> UserFiles::list(const std::string& path, const std::optional<wire::Entry>& after,
                                         std::size_t limit) {
    const User user;
    const std::wstring folder = user.absolute_path(path);
    const AsUser as_user(user);
    FolderPage page(after, limit);
    for_each_entry(folder, [&](wire::Entry entry) { page.offer(std::move(entry)); });
    return page.entries();
}

}  // namespace screenhost::guest
