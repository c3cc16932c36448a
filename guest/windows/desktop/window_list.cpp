#include "guest/windows/desktop/window_list.hpp"

#include <array>
#include <filesystem>

// This header needs windows.h first.
#include <dwmapi.h>

namespace screenhost::guest {
namespace {

Rect as_rect(const RECT& box) {
    return {box.left, box.top, box.right, box.bottom};
}

/// The outer box includes the invisible borders that exist only for resizing.
Rect outer_box(HWND window) {
    RECT box{};
    ::GetWindowRect(window, &box);
    return as_rect(box);
}

Rect visible_box(HWND window) {
    RECT box{};
    return SUCCEEDED(::DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, &box, sizeof box))
               ? as_rect(box)
               : outer_box(window);
}

std::string program_of(DWORD pid) {
    const Handle process(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid));
    std::array<wchar_t, 1024> path{};
    DWORD size = path.size();
    ::QueryFullProcessImageNameW(process.get(), 0, path.data(), &size);
    return narrow(std::filesystem::path(path.data()).stem().native());
}

BOOL CALLBACK add_window(HWND window, LPARAM list) {
    auto& windows = *reinterpret_cast<std::vector<wire::Window>*>(list);  // NOLINT(performance-no-int-to-ptr)
    // Skip windows that Windows has cloaked (hidden): suspended apps, and those on other virtual desktops.
    DWORD cloaked = 0;
    ::DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloaked, sizeof cloaked);
    const Rect box = visible_box(window);
    const LONG_PTR style = ::GetWindowLongPtrW(window, GWL_EXSTYLE);
    if (::IsWindowVisible(window) == 0 || cloaked != 0 || box.empty() || (style & WS_EX_TRANSPARENT) != 0) {
        return TRUE;
    }
    std::array<wchar_t, 256> title{};
    ::InternalGetWindowText(window, title.data(), title.size());
    DWORD pid = 0;
    ::GetWindowThreadProcessId(window, &pid);
    using enum wire::WindowState;
    windows.push_back({static_cast<std::uint32_t>(::HandleToLong(window)), narrow(title.data()),
                       program_of(pid), pid, box,
                       ::IsIconic(window) != 0   ? Minimized
                       : ::IsZoomed(window) != 0 ? Maximized
                                                 : Normal,
                       window == ::GetForegroundWindow(),
                       title[0] != 0 && (style & WS_EX_TOOLWINDOW) == 0 && window != ::GetShellWindow()});
    return windows.size() < wire::max_windows ? TRUE : FALSE;
}

void bring_forward(HWND window) {
    if (::IsIconic(window) != 0) {
        ::ShowWindowAsync(window, SW_RESTORE);
    }
    // Only the process that sent the last input may bring a window forward, so this sends input that does
    // nothing.
    INPUT nothing{.type = INPUT_MOUSE};
    ::SendInput(1, &nothing, sizeof nothing);
    ::SetForegroundWindow(window);
}

}  // namespace

std::vector<wire::Window> list_windows() {
    std::vector<wire::Window> windows;
    ::EnumWindows(add_window, reinterpret_cast<LPARAM>(&windows));
    return windows;
}

void arrange_window(const wire::ArrangeWindow& request) {
    HWND window = window_with(request.id);
    using enum wire::ArrangeWindow::Verb;
    switch (request.verb) {
        case Focus:
            bring_forward(window);
            break;
        case Close:
            ::PostMessageW(window, WM_CLOSE, 0, 0);
            break;
        case Minimize:
            ::ShowWindowAsync(window, SW_MINIMIZE);
            break;
        case Maximize:
        case Restore:
            bring_forward(window);
            ::ShowWindowAsync(window, request.verb == Maximize ? SW_MAXIMIZE : SW_SHOWNORMAL);
            break;
        case Place:
            const Rect outer = outer_box(window);
            const Rect seen = visible_box(window);
            const Rect& to = request.box;
            ::ShowWindowAsync(window, SW_SHOWNOACTIVATE);
            ::SetWindowPos(window, nullptr, to.x0 + outer.x0 - seen.x0, to.y0 + outer.y0 - seen.y0,
                           to.width() + outer.width() - seen.width(),
                           to.height() + outer.height() - seen.height(),
                           SWP_NOZORDER | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS);
    }
}

}  // namespace screenhost::guest
