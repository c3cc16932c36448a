#include "guest/windows/user.hpp"

#include <array>
#include <map>

#include <sddl.h>
#include <userenv.h>
#include <wtsapi32.h>

namespace screenhost::guest {
namespace {

constexpr std::size_t longest_path = 32768;

/// Windows wants an environment's variables sorted by name, ignoring case.
struct IgnoringCase {
    bool operator()(const std::wstring& one, const std::wstring& other) const {
        return ::CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_LESS_THAN;
    }
};

}  // namespace

User::User() {
    HANDLE token = nullptr;
    if (::WTSQueryUserToken(::WTSGetActiveConsoleSessionId(), &token) == 0) {
        throw wire::Refusal(wire::Fault::Unavailable,
                            "Nobody is signed in to the guest's desktop. Try again.");
    }
    token_.reset(token);
}

std::wstring User::id() const {
    struct {
        TOKEN_USER user;
        std::array<char, SECURITY_MAX_SID_SIZE> sid;
    } found{};
    DWORD size = 0;
    wchar_t* text = nullptr;
    require(::GetTokenInformation(token(), TokenUser, &found, sizeof found, &size) != 0 &&
                ::ConvertSidToStringSidW(found.user.User.Sid, &text) != 0,
            "Cannot identify the desktop user");
    const std::unique_ptr<void, decltype(&::LocalFree)> owner(text, &::LocalFree);
    return text;
}

std::wstring User::absolute_path(const std::string& path) const {
    std::wstring given = wide(path);
    std::replace(given.begin(), given.end(), L'/', L'\\');
    if (given.starts_with(LR"(\\?\)") && given.find(L':') == 5) {
        given.erase(0, 4);
    }
    if (!given.starts_with(L'\\') && given.find(LR"(:\)") != 1) {
        std::wstring home(longest_path, L'\0');
        DWORD size = home.size();
        require(::GetUserProfileDirectoryW(token(), home.data(), &size) != 0, "Cannot find the user's home");
        home.resize(home.find(L'\0'));
        const bool whole_drive = given.size() == 2 && given.back() == L':';
        given = whole_drive
                    ? given + L'\\'
                    : home + (given == L"~" || given.starts_with(LR"(~\)") ? given.substr(1) : L'\\' + given);
    }
    std::wstring full(longest_path, L'\0');
    const DWORD size = ::GetFullPathNameW(given.c_str(), full.size(), full.data(), nullptr);
    full.resize(size < full.size() ? size : 0);
    // Reject device paths, which names such as NUL resolve to, and reserved characters. A colon would name an
    // NTFS alternate data stream of another file.
    if (full.empty() || full.starts_with(LR"(\\.\)") ||
        full.find_first_of(L":<>\"|?*", 2) != std::wstring::npos) {
        throw wire::Refusal(wire::Fault::Invalid, "'" + path +
                                                      "' is no path of a file on Windows. It names a device, "
                                                      "is too long, or has one of : < > \" | ? *");
    }
    return full;
}

std::wstring User::environment(const std::vector<wire::Variable>& added) const {
    void* block = nullptr;
    require(::CreateEnvironmentBlock(&block, token(), FALSE) != 0, "Cannot read the user's environment");
    const std::unique_ptr<void, decltype(&::DestroyEnvironmentBlock)> owner(block,
                                                                            &::DestroyEnvironmentBlock);
    std::map<std::wstring, std::wstring, IgnoringCase> variables;
    for (const auto* next = static_cast<const wchar_t*>(block); *next != 0; next += std::wcslen(next) + 1) {
        const std::wstring_view entry(next);
        const std::size_t equals = entry.find(L'=', 1);
        variables[std::wstring(entry.substr(0, equals))] = entry.substr(equals + 1);
    }
    for (const wire::Variable& variable : added) {
        variables[wide(variable.name)] = wide(variable.value);
    }
    std::wstring entries;
    for (const auto& [name, value] : variables) {
        entries.append(name).append(L"=").append(value).push_back(L'\0');
    }
    return entries;
}

Process start_on_desktop(HANDLE token, std::vector<std::wstring> arguments, std::wstring environment,
                         DWORD job_limits) {
    Handle job = owned(::CreateJobObjectW(nullptr, nullptr), "Cannot make a job object");
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.BasicLimitInformation = {.LimitFlags = job_limits}};
    require(
        ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits) != 0,
        "Cannot set up a job object");

    arguments.insert(arguments.begin(), own_path());
    std::wstring line = command_line(arguments);
    std::wstring desktop = LR"(winsta0\default)";
    STARTUPINFOW start{.cb = sizeof start, .lpDesktop = desktop.data()};
    PROCESS_INFORMATION started{};
    // Inherit no handles, since Windows cannot pass them from one session to another.
    require(::CreateProcessAsUserW(token, arguments.front().c_str(), line.data(), nullptr, nullptr, FALSE,
                                   CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT,
                                   environment.empty() ? nullptr : environment.data(), nullptr, &start,
                                   &started) != 0,
            "Cannot start a process");
    Handle process(started.hProcess);
    const Handle thread(started.hThread);
    if (::AssignProcessToJobObject(job.get(), process.get()) == 0) {
        const DWORD error = ::GetLastError();
        ::TerminateProcess(process.get(), 1);
        throw system_refusal("Cannot put a process in its job", error);
    }
    ::ResumeThread(thread.get());
    return {std::move(process), std::move(job)};
}

}  // namespace screenhost::guest
