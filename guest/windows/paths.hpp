#pragma once

#include <functional>

#include "guest/core/file_system.hpp"
#include "guest/windows/system.hpp"

// What the single files' calls and the folders' calls share. Paths are absolute, with backslashes.
namespace screenhost::guest {

constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Returns the form of a path that Windows allows to be longer than 260 characters.
std::wstring long_path(const std::wstring& path);
DWORD attributes_of(const std::wstring& path);
bool is_folder(DWORD attributes);
std::int64_t unix_ms(FILETIME time);

/// Opens a file for reading, with the calling thread's rights.
std::unique_ptr<OpenFile> open_regular_file(const std::wstring& path);
/// Visits each entry except `.` and `..`. Throws if the folder cannot be read.
void for_each_entry(const std::wstring& folder, const std::function<void(wire::Entry)>& visit);
/// Moves a path with MoveFileEx's flags, and returns the Windows error code. The move is retried, since a
/// virus scanner holds each new file open for a moment. Both paths must be long paths.
DWORD move_patiently(const std::wstring& from, const std::wstring& to, DWORD flags);

}  // namespace screenhost::guest
