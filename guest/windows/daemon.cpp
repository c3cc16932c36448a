#include "guest/windows/daemon.hpp"

#include <filesystem>
#include <thread>

#include "guest/core/file_service.hpp"
#include "guest/core/folder_service.hpp"
#include "guest/windows/command_service.hpp"
#include "guest/windows/identity.hpp"
#include "guest/windows/loopback.hpp"
#include "guest/windows/port.hpp"
#include "guest/windows/registry.hpp"
#include "guest/windows/user_files.hpp"
#include "guest/windows/windows_disk.hpp"
#include "guest/wire/helper.hpp"

namespace screenhost::guest {
namespace {

constexpr DWORD session_poll_ms = 1000;

/// Runs this program's `desktop` role in the console session, until it exits or the session changes. It runs
/// as SYSTEM, since Windows would otherwise hide from it the input that goes to elevated windows.
void run_desktop_process() {
    DWORD session = ::WTSGetActiveConsoleSessionId();
    const User signed_in;
    HANDLE own = nullptr;
    HANDLE copy = nullptr;
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_DUPLICATE, &own);
    ::DuplicateTokenEx(owned(own, "Cannot open our token").get(), TOKEN_ALL_ACCESS, nullptr,
                       SecurityImpersonation, TokenPrimary, &copy);
    const Handle token = owned(copy, "Cannot copy our token");
    require(::SetTokenInformation(copy, TokenSessionId, &session, sizeof session) != 0,
            "Cannot enter the session");
    // The desktop process ends with the daemon, but the processes that it starts live on.
    const Process desktop = start_on_desktop(
        copy, {L"desktop"}, {}, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    while (::WaitForSingleObject(desktop.handle.get(), session_poll_ms) == WAIT_TIMEOUT &&
           ::WTSGetActiveConsoleSessionId() == session) {
    }
}

[[noreturn]] void keep_desktop_process() {
    for (;; ::Sleep(session_poll_ms)) {
        try {
            run_desktop_process();
        } catch (const wire::Refusal& refusal) {
            ::OutputDebugStringA(refusal.what());
        }
    }
}

}  // namespace

void run_daemon(bool on_stdio) {
    const RegistryKey this_boot(LR"(SOFTWARE\screenhost-boot)", REG_OPTION_VOLATILE);
    if (this_boot.get(L"id").empty()) {
        this_boot.set(L"id", std::to_string(wire::new_nonce()));
    }
    const std::string boot_id = this_boot.get(L"id");
    const std::string version = narrow(std::filesystem::path(own_path()).parent_path().filename().native());

    DevicePort port(on_stdio ? nullptr : L"org.screenhost.helper.0");
    Server server(port);
    UserFiles files;
    const FileService file_service(server, files);
    ChannelService channels(server);
    answer_port_requests(channels, connect_to_loopback);
    answer_folder_requests(channels, open_users_disk);
    CommandService command_service(server, channels, boot_id);
    server.handle<wire::DescribeHelper>([&](wire::DescribeHelper) {
        return wire::HelperState{version, boot_id, !this_boot.get(L"ready").empty()};
    });
    server.handle<wire::MarkDesktopReady>([&](wire::MarkDesktopReady) {
        this_boot.set(L"ready", "yes");
        return wire::Done{};
    });
    answer_identity_requests(server);
    const auto desktop = on_stdio ? std::jthread() : std::jthread(keep_desktop_process);
    try {
        server.serve();
    } catch (const std::exception& error) {
        ::OutputDebugStringA(error.what());
    }
    // The other threads never end, so they cannot be joined.
    std::_Exit(1);
}

void flush_drives() {
    for (wchar_t letter = L'C'; letter <= L'Z'; ++letter) {
        const std::wstring drive{letter, L':'};
        if (::GetDriveTypeW((drive + L'\\').c_str()) == DRIVE_FIXED) {
            const Handle volume =
                owned(::CreateFileW((LR"(\\.\)" + drive).c_str(), GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr),
                      "Cannot open a drive");
            require(::FlushFileBuffers(volume.get()) != 0, "Cannot flush a drive");
        }
    }
}

}  // namespace screenhost::guest
