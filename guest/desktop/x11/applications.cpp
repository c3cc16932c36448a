#include "guest/desktop/x11/applications.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace screenhost::guest::x11 {
namespace {

/// All that can be done for an application that answers no pings.
constexpr auto unpinged_grace = 400ms;
/// Well within the time that the host gives a request.
constexpr auto brief_wait = 3s;

ClassifyFocus::Kind kind_of_class(std::string name) {
    using Kind = ClassifyFocus::Kind;
    constexpr auto terminals = std::to_array<std::string_view>(
        {"alacritty", "com.mitchellh.ghostty", "guake", "kgx", "kitty", "konsole", "org.gnome.console",
         "ptyxis", "sakura", "st-256color", "terminator", "terminology", "tilda", "tilix", "yakuake"});
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    if (name.ends_with("terminal") || name.ends_with("term") || std::ranges::count(terminals, name) > 0) {
        return Kind::Terminal;
    }
    return name.starts_with("chromium") || name.starts_with("google-chrome") ? Kind::Chromium : Kind::Other;
}

}  // namespace

Applications::Applications(Connection& x, Loop& loop) : x_(x), loop_(loop) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* message = event_as<xcb_client_message_event_t>(event, XCB_CLIENT_MESSAGE);
        if (message != nullptr && message->data.data32[0] == x_.atom("_NET_WM_PING") &&
            message->data.data32[1] == serial_) {
            finish();
        }
    });
}

void Applications::await(Which which, Loop::Task then) {
    then_ = std::move(then);
    ping(which);
}

void Applications::await_briefly(Loop::Task then) {
    if (!answers_pings(find(Which::Focused))) {
        return then();
    }
    const auto once = [task = std::make_shared<Loop::Task>(std::move(then))] {
        if (const Loop::Task first = std::exchange(*task, nullptr)) {
            first();
        }
    };
    loop_.post(once, brief_wait);
    await(Which::Focused, once);
}

void Applications::cancel() {
    then_ = nullptr;
    ++serial_;
}

ClassifyFocus::Kind Applications::classify_focus() {
    // The instance's name and then the class's, each ended by a zero.
    const std::string names = x_.property(find(Which::Focused), "WM_CLASS");
    return kind_of_class(names.c_str() + (names.find('\0') + 1));
}

xcb_window_t Applications::find(Which which) {
    const bool upwards = which == Which::Focused;
    xcb_window_t window =
        upwards ? x_.need(xcb_get_input_focus_reply, xcb_get_input_focus(x_.get()))->focus : x_.root();
    if (window == XCB_INPUT_FOCUS_POINTER_ROOT) {
        return find(Which::UnderPointer);
    }
    while (window != XCB_NONE && x_.property(window, "WM_STATE").empty()) {
        if (upwards) {
            const auto tree = x_.ask(xcb_query_tree_reply, xcb_query_tree(x_.get(), window));
            window = tree ? tree->parent : XCB_NONE;
        } else {
            const auto pointer = x_.ask(xcb_query_pointer_reply, xcb_query_pointer(x_.get(), window));
            window = pointer ? pointer->child : XCB_NONE;
        }
    }
    return window;
}

bool Applications::answers_pings(xcb_window_t window) {
    return window != XCB_NONE && x_.lists(window, "WM_PROTOCOLS", "_NET_WM_PING");
}

// An application reads its events in order, so its answer to a ping comes after all earlier input.
void Applications::ping(Which which) {
    ++serial_;
    const xcb_window_t window = find(which);
    if (!answers_pings(window)) {
        while_waiting([this] { finish(); }, unpinged_grace);
        return;
    }
    x_.send_event(window,
                  xcb_client_message_event_t{.response_type = XCB_CLIENT_MESSAGE,
                                             .format = 32,
                                             .window = window,
                                             .type = x_.atom("WM_PROTOCOLS"),
                                             .data = {.data32 = {x_.atom("_NET_WM_PING"), serial_, window}}});
    watch(which, window);
}

// A window that has closed never answers, and one that hangs must not hold up input to the others.
void Applications::watch(Which which, xcb_window_t window) {
    while_waiting([this, which, window] { find(which) == window ? watch(which, window) : ping(which); },
                  heartbeat);
}

void Applications::while_waiting(Loop::Task task, std::chrono::milliseconds delay) {
    loop_.post(
        [this, task = std::move(task), serial = serial_] {
            if (serial == serial_) {
                task();
            }
        },
        delay);
}

void Applications::finish() {
    const Loop::Task then = std::move(then_);
    cancel();
    if (then) {
        then();
    }
}

}  // namespace screenhost::guest::x11
