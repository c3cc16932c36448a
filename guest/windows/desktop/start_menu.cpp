#include "guest/windows/desktop/start_menu.hpp"

#include <filesystem>

#include "guest/windows/system.hpp"
// These headers need windows.h first.
#include <shlobj.h>
#include <wrl/client.h>

namespace screenhost::guest {
namespace {

constexpr const wchar_t* apps_folder = L"shell:AppsFolder";

std::wstring name_of(IShellItem& item, SIGDN kind) {
    wchar_t* text = nullptr;
    std::wstring name = SUCCEEDED(item.GetDisplayName(kind, &text)) ? text : L"";
    ::CoTaskMemFree(text);
    return name;
}

}  // namespace

std::vector<wire::App> list_apps() {
    using Microsoft::WRL::ComPtr;
    ::CoInitializeEx(nullptr, COINIT_MULTITHREADED);
    ComPtr<IShellItem> folder;
    ComPtr<IEnumShellItems> items;
    if (FAILED(::SHCreateItemFromParsingName(apps_folder, nullptr, IID_PPV_ARGS(folder.GetAddressOf()))) ||
        FAILED(folder->BindToHandler(nullptr, BHID_EnumItems, IID_PPV_ARGS(items.GetAddressOf())))) {
        throw wire::Refusal(wire::Fault::Unsupported,
                            "This Windows has no list of applications. Start one with a command.");
    }
    std::vector<wire::App> apps;
    for (ComPtr<IShellItem> item;
         apps.size() < wire::max_apps && items->Next(1, item.ReleaseAndGetAddressOf(), nullptr) == S_OK;) {
        const std::filesystem::path id = name_of(*item.Get(), SIGDN_PARENTRELATIVEPARSING);
        wire::App& app =
            apps.emplace_back(wire::App{.id = narrow(id.native()),
                                        .name = narrow(name_of(*item.Get(), SIGDN_NORMALDISPLAY)),
                                        .window_class = narrow(id.stem().native())});
        if (app.id == "MSEdge" || app.id == "Chrome") {
            app.categories = {"WebBrowser"};
        } else if (app.id.starts_with("Microsoft.WindowsTerminal")) {
            app.categories = {"TerminalEmulator"};
        }
    }
    return apps;
}

void launch_app(const wire::LaunchApp& request) {
    std::vector<std::wstring> words(request.arguments.size());
    std::transform(request.arguments.begin(), request.arguments.end(), words.begin(), wide);
    const std::wstring item = apps_folder + (L"\\" + wide(request.id));
    const std::wstring arguments = words.empty() ? L"" : command_line(words);
    SHELLEXECUTEINFOW start{.cbSize = sizeof start,
                            .fMask = SEE_MASK_FLAG_NO_UI | SEE_MASK_NOASYNC,
                            .lpFile = item.c_str(),
                            .lpParameters = arguments.c_str(),
                            .nShow = SW_SHOWNORMAL};
    require(::ShellExecuteExW(&start) != 0, "Cannot start the application");
}

}  // namespace screenhost::guest
