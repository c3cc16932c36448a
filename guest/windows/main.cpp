// The whole Windows helper is this one program. Its first argument chooses its role.

#include <cstdio>

#include "guest/windows/command_service.hpp"
#include "guest/windows/daemon.hpp"
#include "guest/windows/desktop/desktop.hpp"
#include "guest/windows/desktop/start_menu.hpp"
#include "guest/windows/launcher.hpp"
#include "guest/windows/service.hpp"

namespace screenhost::guest {
namespace {

/// Starts prepare.ps1. An imported disk runs this as a service, so that the script runs before any sign-in.
void run_first_boot_script() {
    const std::filesystem::path script = std::filesystem::path(own_path()).replace_filename(L"prepare.ps1");
    std::wstring line = command_line(
        {L"powershell.exe", L"-NoProfile", L"-ExecutionPolicy", L"Bypass", L"-File", script.native()});
    STARTUPINFOW start{.cb = sizeof start};
    PROCESS_INFORMATION started{};
    ::CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, CREATE_NO_WINDOW, nullptr, nullptr,
                     &start, &started);
}

DWORD take_role(const std::vector<std::wstring>& words) {
    const auto is = [&](const wchar_t* role, std::size_t arguments) {
        return words.size() > arguments && words[0] == role;
    };
    const bool on_stdio = words.size() == 2 && words[1] == L"--stdio";
    if (is(L"run", 1)) {
        return claim_command(words[1]) ? 0 : 1;
    }
    if (is(L"launch", 3)) {
        return launch(words[1], words[2], {words.begin() + 3, words.end()});
    }
    if (is(L"terminal", 3)) {
        return launch_on_terminal(words[1], words[2], {words.begin() + 3, words.end()});
    }
    if (is(L"daemon", 0)) {
        run_daemon(on_stdio);
    } else if (is(L"desktop", 0)) {
        run_desktop(on_stdio);
    } else if (is(L"start-menu", 0)) {
        serve_start_menu({words.begin() + 1, words.end()});
    } else if (is(L"service", 0)) {
        act_as_service([] { run_daemon(false); });
    } else if (is(L"first-boot", 0)) {
        act_as_service(run_first_boot_script);
    } else if (is(L"install", 1)) {
        install_service(words[1]);
    } else if (is(L"start", 0) || is(L"restart", 0)) {
        start_service(own_path(), is(L"restart", 0));
    } else if (is(L"flush", 0)) {
        flush_drives();
    } else {
        std::fputs("The screenhost server runs this program.\n", stderr);
        return 2;
    }
    return 0;
}

}  // namespace
}  // namespace screenhost::guest

extern "C" int wmain(int argc, wchar_t** argv) {
    try {
        return static_cast<int>(screenhost::guest::take_role({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
