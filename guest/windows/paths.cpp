#include "guest/windows/paths.hpp"

namespace screenhost::guest {
namespace {

std::uint64_t joined(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

class RegularFile final : public OpenFile {
public:
    explicit RegularFile(const std::wstring& path) : failure_("Cannot read '" + narrow(path) + "'") {
        if (is_folder(attributes_of(path))) {
            throw wire::Refusal(wire::Fault::Invalid,
                                failure_ + ": it is a folder. List it, or download it as an archive.");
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
    const bool link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                      IsReparseTagNameSurrogate(found.dwReserved0) != 0;
    return {narrow(found.cFileName),
            link                                ? wire::EntryType::Symlink
            : is_folder(found.dwFileAttributes) ? wire::EntryType::Dir
                                                : wire::EntryType::File,
            joined(found.nFileSizeHigh, found.nFileSizeLow), unix_ms(found.ftLastWriteTime)};
}

}  // namespace

std::wstring long_path(const std::wstring& path) {
    return path.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + path.substr(1) : LR"(\\?\)" + path;
}

DWORD attributes_of(const std::wstring& path) {
    return ::GetFileAttributesW(long_path(path).c_str());
}

bool is_folder(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

std::int64_t unix_ms(FILETIME time) {
    return static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime) / 10'000) -
           from_1601_to_1970_ms;
}

std::unique_ptr<OpenFile> open_regular_file(const std::wstring& path) {
    return std::make_unique<RegularFile>(path);
}

void for_each_entry(const std::wstring& folder, const std::function<void(wire::Entry)>& visit) {
    const std::string failure = "Cannot list '" + narrow(folder) + "'";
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
        return;
    }
    const std::unique_ptr<void, decltype(&::FindClose)> search(first, &::FindClose);
    do {
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
            visit(entry_of(found));
        }
    } while (::FindNextFileW(search.get(), &found) != 0);
    require(::GetLastError() == ERROR_NO_MORE_FILES, failure.c_str());
}

DWORD move_patiently(const std::wstring& from, const std::wstring& to, DWORD flags) {
    for (int tries_left = 10;; --tries_left) {
        if (::MoveFileExW(from.c_str(), to.c_str(), flags) != 0) {
            return ERROR_SUCCESS;
        }
        if (const DWORD error = ::GetLastError();
            tries_left == 0 || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)) {
            return error;
        }
        ::Sleep(50);
    }
}

}  // namespace screenhost::guest
