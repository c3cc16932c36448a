#include "guest/windows/desktop/desktop.hpp"

#include <array>

#include "guest/desktop/devtools/relay.hpp"
#include "guest/windows/desktop/accessibility.hpp"
#include "guest/windows/desktop/arrivals.hpp"
#include "guest/windows/desktop/clipboard.hpp"
#include "guest/windows/desktop/focus.hpp"
#include "guest/windows/desktop/keyboard.hpp"
#include "guest/windows/desktop/start_menu.hpp"
#include "guest/windows/desktop/window_list.hpp"
#include "guest/windows/port.hpp"
#include "guest/wire/readiness.hpp"

namespace screenhost::guest {
namespace {

using namespace wire::desktop;

constexpr UINT session_began = WM_APP;
constexpr std::chrono::seconds application_patience{3};

/// Returns whether input goes to the normal desktop. The lock screen and Ctrl+Alt+Del have desktops of their
/// own, whose input this process does not see.
bool our_desktop_has_input() {
    HDESK desktop = ::OpenInputDesktop(0, FALSE, DESKTOP_READOBJECTS);
    std::array<wchar_t, 64> name{};
    if (desktop != nullptr) {
        ::GetUserObjectInformationW(desktop, UOI_NAME, name.data(), sizeof name, nullptr);
        ::CloseDesktop(desktop);
    }
    return ::lstrcmpiW(name.data(), L"Default") == 0;
}

std::optional<Point> find_pointer() {
    POINT at{};
    return ::GetCursorPos(&at) != 0 ? std::optional(Point{at.x, at.y}) : std::nullopt;
}

/// Owns a hidden window, and handles the input, clipboard and timer messages that Windows sends to that
/// window.
class Watch {
public:
    explicit Watch(Server& server)
        : server_(server),
          window_(::CreateWindowExW(0, L"STATIC", L"screenhost", 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr,
                                    nullptr, nullptr)) {  // NOLINT(performance-no-int-to-ptr)
        require(window_ != nullptr, "Cannot make a window");
        ::SetWindowLongPtrW(window_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
        ::SetWindowLongPtrW(window_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(&on_message));
        ask_for_raw_input(window_);
        ::AddClipboardFormatListener(window_);
        ::SetTimer(window_, 1, heartbeat.count(), nullptr);
        server.on_session([this](bool) { ::PostMessageW(window_, session_began, 0, 0); });
    }

    Clipboard& clipboard() { return clipboard_; }

    void run() {
        constexpr std::size_t max_batch = 1024;
        for (MSG message{}; ::GetMessageW(&message, nullptr, 0, 0) > 0;) {
            do {
                ::DispatchMessageW(&message);
            } while (batch_.events.size() < max_batch &&
                     ::PeekMessageW(&message, nullptr, WM_INPUT, WM_INPUT, PM_REMOVE) != 0);
            if (!batch_.events.empty()) {
                push_layout_if_changed();
                server_.push(std::exchange(batch_, {}));
            }
        }
    }

private:
    static LRESULT CALLBACK on_message(HWND window, UINT kind, WPARAM first, LPARAM second) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto* watch = reinterpret_cast<Watch*>(::GetWindowLongPtrW(window, GWLP_USERDATA));
        if (kind == WM_INPUT) {
            read_raw_input(second, watch->batch_.events);
        } else if (kind == WM_RENDERFORMAT) {
            watch->clipboard_.deliver();
        } else if (kind == WM_CLIPBOARDUPDATE) {
            watch->server_.push(ClipboardNews{.copied = watch->clipboard_.has_copy()});
        } else if (kind == WM_TIMER || kind == session_began) {
            watch->beat(kind == session_began);
        }
        return ::DefWindowProcW(window, kind, first, second);
    }

    void beat(bool afresh) {
        if (afresh) {
            layout_.reset();
            focus_.reset();
        }
        if (const FocusNews focus = describe_focus(); std::exchange(focus_, focus) != focus) {
            server_.push(focus);
        }
        push_layout_if_changed();
        server_.push(Status{{::GetSystemMetrics(SM_CXSCREEN), ::GetSystemMetrics(SM_CYSCREEN)},
                            find_pointer(),
                            our_desktop_has_input()});
    }

    void push_layout_if_changed() {
        if (const std::uintptr_t now = layout_stamp(); std::exchange(layout_, now) != now) {
            server_.push(describe_layout());
        }
    }

    Server& server_;
    HWND window_;
    Clipboard clipboard_{window_};
    Arrivals batch_;
    std::optional<std::uintptr_t> layout_;
    std::optional<FocusNews> focus_;
};

/// Wraps the handler of a request whose reply is just Done.
template <typename Work>
auto then_done(Work work) {
    return [work](const auto& request) {
        work(request);
        return wire::Done{};
    };
}

}  // namespace

void run_desktop(bool on_stdio) {
    // This makes Windows give sizes and positions in real pixels, whatever the display's scale.
    ::SetProcessDpiAwarenessContext(
        DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);  // NOLINT(performance-no-int-to-ptr)
    ::SetPriorityClass(::GetCurrentProcess(), ABOVE_NORMAL_PRIORITY_CLASS);
    DevicePort port(on_stdio ? nullptr : L"org.screenhost.desktop.0");
    Server server(port);
    Watch watch(server);
    Clipboard& clipboard = watch.clipboard();
    Lane clipboard_lane(server);
    Lane application_lane(server);
    Lane reading(server);
    Lane acting(server);
    Lane confirming(server);
    Lane watching(server);

    server.handle<wire::DescribeDesktop>([](wire::DescribeDesktop) {
        const bool shell = ::GetShellWindow() != nullptr;
        return wire::DesktopParts{shell, ::IsWindowVisible(::FindWindowW(L"Shell_TrayWnd", nullptr)) != 0,
                                  shell};
    });
    server.handle<PlanKeys>(plan_keys);
    server.handle<ListKeysDown>([](ListKeysDown) { return keys_down(); });
    server.handle<TypeText>(then_done([](const TypeText& request) { type_text(request.text); }));
    server.handle<TurnSideWheel>(then_done([](TurnSideWheel request) { turn_side_wheel(request.right); }));
    server.handle<LocatePointer>([](LocatePointer) {
        const std::optional<Point> at = find_pointer();
        require(at.has_value(), "Cannot find the pointer");
        return *at;
    });
    // These two requests do nothing on Windows, where keys are never remapped and no wheel notch is lost.
    server.handle<RestoreKeys>([](RestoreKeys) { return wire::Done{}; });
    server.handle<PrepareWheel>([](PrepareWheel) { return wire::Done{}; });
    server.handle<ClassifyFocus>([](ClassifyFocus) { return describe_focus().kind; });
    application_lane.handle<AwaitApplication>(then_done(
        [](AwaitApplication request) { await_application(request.which, now() + application_patience); }));
    confirming.handle_timed<ConfirmInput>([](ConfirmInput, Instant deadline) {
        return await_application(AwaitApplication::Which::Focused, deadline);
    });
    clipboard_lane.handle<ReadClipboard>([&](ReadClipboard) { return clipboard.read(); });
    clipboard_lane.handle<WriteClipboard>(
        then_done([&](const WriteClipboard& request) { clipboard.write(request.text); }));
    clipboard_lane.handle<ClearClipboard>(
        then_done([&](ClearClipboard request) { clipboard.clear(request.keep_written); }));
    server.handle_later<AwaitPaste>(
        [&](AwaitPaste, const Responder& responder) { clipboard.await_paste(responder); });

    server.handle<wire::ListWindows>([](wire::ListWindows) { return list_windows(); });
    acting.handle<wire::ArrangeWindow>(then_done(arrange_window));
    acting.handle<wire::ListApps>([](wire::ListApps) { return list_apps(); });
    acting.handle<wire::LaunchApp>(then_done(launch_app));
    uia::answer_tree_requests(reading, acting);
    answer_browser_requests(acting, watching);

    const std::jthread serving([&] {
        server.serve();
        std::_Exit(EXIT_SUCCESS);
    });
    watch.run();
    // The other threads wait on the host and on applications, and end with the process.
    std::_Exit(EXIT_SUCCESS);
}

}  // namespace screenhost::guest
