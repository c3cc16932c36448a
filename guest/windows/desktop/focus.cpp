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
    // The call also fails for a window that has closed or that belongs to an administrator, so only a timeout
    // counts.
    return ::SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, limit, nullptr) != 0 ||
           ::GetLastError() != ERROR_TIMEOUT;
}

// No window counts as a terminal, since Windows' terminals paste on Ctrl+V too.
wire::desktop::FocusNews describe_focus() {
    using Kind = wire::desktop::ClassifyFocus::Kind;
    HWND window = ::GetForegroundWindow();
    std::array<wchar_t, 64> name{};
    ::GetClassNameW(window, name.data(), name.size());
    return {static_cast<std::uint32_t>(::HandleToLong(window)),
            std::wstring_view(name.data()).starts_with(L"Chrome_WidgetWin") ? Kind::Chromium : Kind::Other};
}

}  // namespace screenhost::guest
