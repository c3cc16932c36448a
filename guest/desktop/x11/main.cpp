// This is screenhost-desktop, the "desktop process" of a Linux guest. It serves the host's requests about
// input, the clipboard, windows and the browser. It runs as the desktop user, and exits with the X server.

#include <cstdio>
#include <thread>

#include "guest/desktop/atspi/accessibility.hpp"
#include "guest/desktop/devtools/relay.hpp"
#include "guest/desktop/x11/clipboard/clipboard.hpp"
#include "guest/desktop/x11/clipboard/copy_watch.hpp"
#include "guest/desktop/x11/clipboard/paste_watch.hpp"
#include "guest/desktop/x11/input/keyboard.hpp"
#include "guest/desktop/x11/panel_clock.hpp"
#include "guest/desktop/x11/plain_display.hpp"
#include "guest/desktop/x11/state_watch.hpp"
#include "guest/desktop/x11/windows/new_windows.hpp"
#include "guest/desktop/x11/windows/window_changes.hpp"
#include "guest/desktop/x11/windows/window_list.hpp"
#include "guest/linux/serial_port.hpp"

namespace screenhost::guest::x11 {
namespace {

/// Registers request handlers that run on the event loop's thread.
class Routes {
public:
    Routes(Server& server, Loop& loop) : server_(server), loop_(loop) {}

    /// `handler(request, responder)` either throws or answers through the responder, at once or later.
    template <typename Request, typename Handler>
    void later(Handler handler) {
        server_.handle_later<Request>(
            [&loop = loop_, handler](const Request& request, const Responder& responder) {
                loop.post([handler, request, responder] {
                    try {
                        handler(request, responder);
                    } catch (const std::exception& error) {
                        responder.fail(error);
                    }
                });
            });
    }

    /// `handler(request)` returns the answer, or throws.
    template <typename Request, typename Handler>
    void now(Handler handler) {
        later<Request>([handler](const Request& request, const Responder& responder) {
            responder.reply<typename Request::Reply>(handler(request));
        });
    }

private:
    Server& server_;
    Loop& loop_;
};

[[noreturn]] void serve_desktop() {
    SerialPort port{Fd(desktop_port_fd)};
    Server server(port);
    Connection x;
    // Subscribe to root window events, which report the desktop's size, the active window and ping replies.
    const std::uint32_t root_events =
        XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
    xcb_change_window_attributes(x.get(), x.root(), XCB_CW_EVENT_MASK, &root_events);

    Loop loop(x);
    ArrivalWatch arrivals(server);
    StatusWatch status(x, loop, server, arrivals);
    StateWatch state(x, loop, server, status);
    keep_display_plain(x, loop);
    NewWindows new_windows(x, loop);
    WindowChanges windows(x, loop, server);
    Applications applications(x, loop, server);
    Keyboard keyboard(x, loop, server, applications, status);
    ClipboardOwner clipboard(x, loop);
    ClipboardReader clipboard_reader(x, loop);
    report_copies(x, loop, server, clipboard.window());
    PasteWatch pastes(x, loop, applications);

    Routes routes(server, loop);
    routes.now<wire::DescribeDesktop>([&](wire::DescribeDesktop) { return status.describe(); });
    routes.later<PlanKeys>(
        [&](const PlanKeys& request, const Responder& responder) { keyboard.plan(request, responder); });
    routes.later<RestoreKeys>([&](RestoreKeys, const Responder& responder) {
        keyboard.restore([responder] { responder.reply(wire::Done{}); });
    });
    routes.later<AwaitApplication>([&](AwaitApplication request, const Responder& responder) {
        applications.await(request.which, [&keyboard, request, responder] {
            if (request.which == Applications::Which::Focused) {
                keyboard.mark_read();
            }
            responder.reply(wire::Done{});
        });
    });
    routes.later<ConfirmInput>([&](ConfirmInput request, const Responder& responder) {
        applications.confirm(std::chrono::milliseconds(request.budget_ms),
                             [responder](bool caught_up) { responder.reply(caught_up); });
    });
    routes.now<ListKeysDown>([&](ListKeysDown) { return keyboard.keys_down(); });
    routes.now<LocatePointer>([&](LocatePointer) { return status.locate_pointer(); });
    routes.now<PrepareWheel>([&](PrepareWheel request) {
        const Devices& devices = status.devices();
        announce_wheel_position(x, request.horizontal ? devices.side_wheel.device : devices.tablet);
        return wire::Done{};
    });
    routes.now<TurnSideWheel>([&](TurnSideWheel request) {
        turn_wheel(x, status.devices().side_wheel, request.right);
        return wire::Done{};
    });
    routes.later<ReadClipboard>(
        [&](ReadClipboard, const Responder& responder) { clipboard_reader.read(responder); });
    routes.now<ClearClipboard>([&](ClearClipboard request) {
        clipboard.clear(request.keep_written);
        return wire::Done{};
    });
    routes.now<WriteClipboard>([&](const WriteClipboard& request) {
        clipboard.write(request.text);
        return wire::Done{};
    });
    routes.later<AwaitPaste>([&](AwaitPaste, const Responder& responder) { pastes.await(responder); });
    routes.now<CountFetches>([&](CountFetches) { return pastes.fetches(); });
    routes.now<ClassifyFocus>([&](ClassifyFocus) {
        return applications.classify(applications.find(Applications::Which::Focused));
    });

    routes.now<wire::ListWindows>([&](wire::ListWindows) { return windows.list(); });
    routes.now<wire::ArrangeWindow>([&](const wire::ArrangeWindow& request) {
        arrange_window(x, request);
        xcb_flush(x.get());
        return wire::Done{};
    });
    Lane reading(server);
    Lane acting(server);
    Lane watching(server);
    atspi::answer_tree_requests(reading, acting);
    answer_browser_requests(acting, watching);

    server.on_session([&](bool open) {
        loop.post([&, open] {
            if (open) {
                keyboard.push_layout();
                state.push();
                status.push_all();
                applications.push_focus();
                windows.push();
            } else {
                keyboard.restore([] {});
            }
        });
    });

    const std::jthread arrival_thread([&] { arrivals.run(); });
    const std::jthread loop_thread([&] { loop.run(); });
    const std::jthread clock_thread(keep_panel_clock_current);
    server.serve();
    // The other threads block on the X server and cannot be joined, so they end with the process.
    std::_Exit(EXIT_SUCCESS);
}

}  // namespace
}  // namespace screenhost::guest::x11

int main() {
    try {
        screenhost::guest::x11::serve_desktop();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return EXIT_FAILURE;
    }
}
