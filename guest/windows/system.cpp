#include "guest/windows/system.hpp"

namespace screenhost::guest {
namespace {

wire::Fault fault_of(DWORD error) {
    switch (error) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_INVALID_DRIVE:
            return wire::Fault::NotFound;
        case ERROR_ACCESS_DENIED:
        case ERROR_PRIVILEGE_NOT_HELD:
        case ERROR_SHARING_VIOLATION:
        case ERROR_LOCK_VIOLATION:
        case ERROR_WRITE_PROTECT:
            return wire::Fault::Denied;
        case ERROR_DISK_FULL:
        case ERROR_HANDLE_DISK_FULL:
            return wire::Fault::NoSpace;
        case ERROR_FILE_TOO_LARGE:
            return wire::Fault::TooLarge;
        case ERROR_ALREADY_EXISTS:
        case ERROR_BAD_PATHNAME:
        case ERROR_DIRECTORY:
        case ERROR_DIR_NOT_EMPTY:
        case ERROR_NOT_SAME_DEVICE:
        case ERROR_FILE_EXISTS:
        case ERROR_FILENAME_EXCED_RANGE:
        case ERROR_INVALID_NAME:
            return wire::Fault::Invalid;
        default:
            return wire::Fault::Unavailable;
    }
}

// Quotes one argument for a Windows command line. Backslashes need doubling only before a quote.
std::wstring quoted_argument(const std::wstring& argument) {
    if (!argument.empty() && argument.find_first_of(L" \t\n\v\"*?") == std::wstring::npos) {
        return argument;
    }
    std::wstring quoted = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t character : argument) {
        quoted.append(character == L'"' ? backslashes + 1 : 0, L'\\').push_back(character);
        backslashes = character == L'\\' ? backslashes + 1 : 0;
    }
    return quoted.append(backslashes, L'\\') + L'"';
}

}  // namespace

std::wstring wide(std::string_view utf8) {
    std::wstring text(utf8.size(), L'\0');
    const auto size = static_cast<int>(utf8.size());
    text.resize(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
    return text;
}

std::string narrow(std::wstring_view text) {
    std::string utf8(3 * text.size(), '\0');
    utf8.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), utf8.data(),
                                      static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

wire::Refusal system_refusal(const std::string& what, DWORD error) {
    std::wstring text(512, L'\0');
    text.resize(::FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
        error, 0, text.data(), text.size(), nullptr));
    text.erase(text.find_last_not_of(L" .\r\n") + 1);
    return {fault_of(error), what + ": " + narrow(text) + " (error " + std::to_string(error) + ")."};
}

void require(bool succeeded, const char* what) {
    if (!succeeded) {
        const DWORD error = ::GetLastError();
        throw system_refusal(what, error);
    }
}

Handle owned(HANDLE handle, const char* what) {
    require(handle != nullptr && handle != INVALID_HANDLE_VALUE, what);  // NOLINT(performance-no-int-to-ptr)
    return Handle(handle);
}

Handle new_event(const wchar_t* name) {
    ::SetLastError(ERROR_SUCCESS);
    Handle event = owned(::CreateEventW(nullptr, TRUE, FALSE, name), "Cannot make an event");
    require(::GetLastError() != ERROR_ALREADY_EXISTS, "Cannot make an event");
    return event;
}

std::wstring own_path() {
    std::wstring path(4096, L'\0');
    path.resize(::GetModuleFileNameW(nullptr, path.data(), path.size()));
    return path;
}

std::wstring command_line(const std::vector<std::wstring>& argv) {
    std::wstring line;
    for (const std::wstring& argument : argv) {
        line.append(line.empty() ? L"" : L" ").append(quoted_argument(argument));
    }
    return line;
}

}  // namespace screenhost::guest
