#include "guest/windows/launcher.hpp"

#include <functional>

#include "guest/windows/pseudo_console.hpp"

namespace screenhost::guest {
namespace {

Handle open_stream(const std::wstring& name, DWORD access) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return owned(::CreateFileW(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr),
                 "Cannot open a pipe");
}

/// Throws if `argv` runs a batch file and contains characters that cmd.exe treats as code, however they are
/// quoted. Windows runs every batch file through cmd.exe.
void refuse_unsafe_batch(const std::vector<std::wstring>& argv) {
    std::wstring program = argv.front().substr(0, argv.front().find_last_not_of(L" .") + 1);
    ::CharLowerW(program.data());
    const auto is_code = [](const std::wstring& argument) {
        return argument.find_first_of(L"\"%!^&|<>\r\n") != std::wstring::npos;
    };
    if ((program.ends_with(L".bat") || program.ends_with(L".cmd")) &&
        std::any_of(argv.begin(), argv.end(), is_code)) {
        throw wire::Refusal(
            wire::Fault::Invalid,
            "A batch file would read \" % ! ^ & | < > or a line end in 'argv' as code. Use 'command'.");
    }
}

/// Starts the program, waits for it, and returns its exit code.
DWORD run_program(const std::wstring& folder, const std::vector<std::wstring>& argv, STARTUPINFOEXW start) {
    // Turn off error dialogs. A missing DLL would otherwise open one, and the command would wait for a click.
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    const std::string no_folder = "Cannot enter the folder '" + narrow(folder) + "'";
    const std::string no_program = "Cannot run '" + narrow(argv.front()) + "'";
    refuse_unsafe_batch(argv);
    require(::SetCurrentDirectoryW(folder.c_str()) != 0, no_folder.c_str());
    std::wstring line = command_line(argv);
    const bool on_terminal = start.lpAttributeList != nullptr;
    start.StartupInfo.cb = on_terminal ? sizeof start : sizeof start.StartupInfo;
    start.StartupInfo.dwFlags = on_terminal ? 0 : STARTF_USESTDHANDLES;
    PROCESS_INFORMATION started{};
    require(::CreateProcessW(nullptr, line.data(), nullptr, nullptr, on_terminal ? FALSE : TRUE,
                             on_terminal ? EXTENDED_STARTUPINFO_PRESENT : 0, nullptr, nullptr,
                             &start.StartupInfo, &started) != 0,
            no_program.c_str());
    DWORD code = 0;
    ::WaitForSingleObject(started.hProcess, INFINITE);
    ::GetExitCodeProcess(started.hProcess, &code);
    return code;
}

/// Returns the exit code that `run` gives. If it cannot start the program, this writes why, as a shell does.
DWORD exit_code_of(const Handle& errors, const std::function<DWORD()>& run) {
    try {
        return run();
    } catch (const wire::Refusal& refusal) {
        const std::string line = std::string(refusal.what()) + "\n";
        DWORD count = 0;
        ::WriteFile(errors.get(), line.data(), line.size(), &count, nullptr);
        return refusal.fault() == wire::Fault::NotFound ? 127 : 126;
    }
}

}  // namespace

DWORD launch(const std::wstring& pipes, const std::wstring& folder, const std::vector<std::wstring>& argv) {
    const Handle input = open_stream(pipes + L"0", GENERIC_READ | FILE_WRITE_ATTRIBUTES);
    const Handle out = open_stream(pipes + L"1", GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    const Handle err = open_stream(pipes + L"2", GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    ::SetConsoleCP(CP_UTF8);
    ::SetConsoleOutputCP(CP_UTF8);
    return exit_code_of(err, [&] {
        return run_program(folder, argv,
                           {{.hStdInput = input.get(), .hStdOutput = out.get(), .hStdError = err.get()}});
    });
}

DWORD launch_on_terminal(const std::wstring& pipes, const std::wstring& folder,
                         const std::vector<std::wstring>& argv) {
    const Handle input = open_stream(pipes + L"0", GENERIC_READ | FILE_WRITE_ATTRIBUTES);
    const Handle out = open_stream(pipes + L"1", GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    const Handle sizes = open_stream(pipes + L"size", GENERIC_READ | FILE_WRITE_ATTRIBUTES);
    // A process inherits whether it ignores Ctrl+C, and a service's children do.
    ::SetConsoleCtrlHandler(nullptr, FALSE);
    return exit_code_of(out, [&] {
        PseudoConsole console(input, out, sizes);
        return run_program(folder, argv, {.lpAttributeList = console.attributes()});
    });
}

}  // namespace screenhost::guest
