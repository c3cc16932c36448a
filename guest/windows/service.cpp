#include "guest/windows/service.hpp"

#include "guest/windows/system.hpp"

namespace screenhost::guest {
namespace {

namespace fs = std::filesystem;
using ServiceHandle = std::unique_ptr<std::remove_pointer_t<SC_HANDLE>, decltype(&::CloseServiceHandle)>;

constexpr const wchar_t* service_name = L"screenhost-helper";

ServiceHandle owned_service(SC_HANDLE handle) {
    require(handle != nullptr, "Cannot open the helper's service");
    return {handle, &::CloseServiceHandle};
}

std::wstring configured_line(const ServiceHandle& service) {
    std::vector<QUERY_SERVICE_CONFIGW> config(8192 / sizeof(QUERY_SERVICE_CONFIGW));
    DWORD size = config.size() * sizeof(QUERY_SERVICE_CONFIGW);
    require(::QueryServiceConfigW(service.get(), config.data(), size, &size) != 0,
            "Cannot read the helper's service");
    return config.front().lpBinaryPathName;
}

SERVICE_STATUS_PROCESS status_of(const ServiceHandle& service) {
    SERVICE_STATUS_PROCESS status{};
    DWORD size = 0;
    ::QueryServiceStatusEx(service.get(), SC_STATUS_PROCESS_INFO, reinterpret_cast<BYTE*>(&status),
                           sizeof status, &size);
    return status;
}

/// Kills the service without asking, since it may be hung and has nothing to finish.
void end_service(const ServiceHandle& service) {
    const DWORD id = status_of(service).dwProcessId;
    if (const Handle process{::OpenProcess(PROCESS_TERMINATE, FALSE, id)}) {
        ::TerminateProcess(process.get(), 1);
        for (int tries_left = 100; tries_left > 0 && status_of(service).dwProcessId == id; --tries_left) {
            ::Sleep(50);
        }
    }
}

// These are globals, since Windows' service callbacks take no user-data argument.
void (*service_work)() = nullptr;
SERVICE_STATUS_HANDLE service_status = nullptr;

void report_state(DWORD state) {
    SERVICE_STATUS status{SERVICE_WIN32_OWN_PROCESS, state,
                          state == SERVICE_RUNNING ? DWORD{SERVICE_ACCEPT_STOP} : 0};
    ::SetServiceStatus(service_status, &status);
}

void WINAPI obey_manager(DWORD control) {
    if (control == SERVICE_CONTROL_STOP) {
        report_state(SERVICE_STOPPED);
    }
}

void WINAPI service_main(DWORD /*count*/, wchar_t** arguments) {
    service_status = ::RegisterServiceCtrlHandlerW(arguments[0], obey_manager);
    report_state(SERVICE_RUNNING);
    service_work();
    report_state(SERVICE_STOPPED);
}

}  // namespace

void start_service(const fs::path& program, bool restart) {
    const std::wstring line = command_line({program.native(), L"service"});
    const ServiceHandle manager = owned_service(::OpenSCManagerW(nullptr, nullptr, SC_MANAGER_ALL_ACCESS));
    SC_HANDLE found = ::OpenServiceW(manager.get(), service_name, SERVICE_ALL_ACCESS);
    const ServiceHandle service = owned_service(
        found != nullptr
            ? found
            : ::CreateServiceW(manager.get(), service_name, L"screenhost helper", SERVICE_ALL_ACCESS,
                               SERVICE_WIN32_OWN_PROCESS, SERVICE_AUTO_START, SERVICE_ERROR_NORMAL,
                               line.c_str(), nullptr, nullptr, nullptr, nullptr, nullptr));
    restart = restart || configured_line(service) != line;
    require(::ChangeServiceConfigW(service.get(), SERVICE_NO_CHANGE, SERVICE_AUTO_START, SERVICE_NO_CHANGE,
                                   line.c_str(), nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) != 0,
            "Cannot set up the helper's service");
    SC_ACTION again{SC_ACTION_RESTART, 1000};
    SERVICE_FAILURE_ACTIONSW on_failure{.dwResetPeriod = 60, .cActions = 1, .lpsaActions = &again};
    ::ChangeServiceConfig2W(service.get(), SERVICE_CONFIG_FAILURE_ACTIONS, &on_failure);
    if (restart) {
        end_service(service);
    }
    require(
        ::StartServiceW(service.get(), 0, nullptr) != 0 || ::GetLastError() == ERROR_SERVICE_ALREADY_RUNNING,
        "Cannot start the helper's service");

    for (const fs::directory_entry& version : fs::directory_iterator(program.parent_path().parent_path())) {
        // Remove other versions. One that a command is still running cannot be deleted until a later start.
        if (std::error_code in_use;
            version != program.parent_path() && fs::remove(version / program.filename(), in_use)) {
            fs::remove(version, in_use);
        }
    }
}

void install_service(const fs::path& program) {
    const std::wstring part = program.native() + L".part";
    fs::create_directories(program.parent_path());
    require(::CopyFileW(own_path().c_str(), part.c_str(), FALSE) != 0, "Cannot copy the helper");
    // Clear the read-only attribute, which the copy has if the program came from a CD.
    ::SetFileAttributesW(part.c_str(), FILE_ATTRIBUTE_NORMAL);
    // The move fails if the installed copy is already running. In that case, keep the installed copy.
    if (::MoveFileExW(part.c_str(), program.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ==
        0) {
        ::DeleteFileW(part.c_str());
    }
    start_service(program, false);
}

void act_as_service(void (*work)()) {
    service_work = work;
    std::wstring any_name;
    const std::array<SERVICE_TABLE_ENTRYW, 2> table{{{any_name.data(), service_main}, {}}};
    require(::StartServiceCtrlDispatcherW(table.data()) != 0, "Only the service manager can start this");
}

}  // namespace screenhost::guest
