#include "guest/windows/desktop/focus.hpp"

#include <array>

#include "guest/windows/system.hpp"

namespace screenhost::guest {

bool await_application(wire::desktop::AwaitApplication::Which which, Instant deadline) {
    POINT pointer{};
    ::GetCursorPos(&pointer);
    HWND window = which == wire::desktop::AwaitApplication::Which::Focused ? ::GetForegroundWindow()
                                                                           : ::WindowFromPoint(pointer);
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now()).count();
    const auto limit = static_cast<UINT>(std::max<std::int64_t>(left, 1));
    // Only a timeout means that the application is busy. The call also fails for a window that has closed or
    // that belongs to an administrator.
    return ::SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, limit, nullptr) != 0 ||
           ::GetLastError() != ERROR_TIMEOUT;
}

// Never reports Kind::Terminal. Windows terminals paste with Ctrl+V too, so they need no special handling.
wire::desktop::FocusNews describe_focus() {
    using Kind = wire::desktop::ClassifyFocus::Kind;
    HWND window = ::GetForegroundWindow();
    std::array<wchar_t, 64> name{};
    ::GetClassNameW(window, name.data(), name.size());
    return {static_cast<std::uint32_t>(::HandleToLong(window)),
            std::wstring_view(name.data()).starts_with(L"Chrome_WidgetWin") ? Kind::Chromium : Kind::Other};
}

}  // namespace screenhost::guest
