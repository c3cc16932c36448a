#include "guest/desktop/x11/windows/applications.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace screenhost::guest::x11 {
namespace {

/// How long an application without _NET_WM_PING support is given to read its input, since it cannot be asked.
constexpr auto unpinged_grace = 400ms;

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

Applications::Applications(Connection& x, Loop& loop, Server& server) : x_(x), loop_(loop), server_(server) {
    loop.listen([this](const xcb_generic_event_t& event) {
        const auto* message = event_as<xcb_client_message_event_t>(event, XCB_CLIENT_MESSAGE);
        const auto* change = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
        if (message != nullptr && message->data.data32[0] == x_.atom("_NET_WM_PING")) {
            finish(message->data.data32[1], true);
        } else if (change != nullptr && change->atom == x_.atom("_NET_ACTIVE_WINDOW")) {
            push_focus();
        }
    });
}

void Applications::await(Which which, Loop::Task then) {
    cancel();
    replaceable_ =
        begin({.which = which, .grace = unpinged_grace, .then = [then = std::move(then)](bool) { then(); }});
}

void Applications::cancel() {
    waits_.erase(replaceable_);
}

void Applications::confirm(std::chrono::milliseconds limit, std::function<void(bool)> then) {
    const Serial serial = begin({.which = Which::Focused, .grace = 0ms, .then = std::move(then)});
    loop_.post([this, serial] { finish(serial, false); }, limit);
}

void Applications::push_focus() {
    const std::vector<std::uint32_t> active = x_.list(x_.root(), "_NET_ACTIVE_WINDOW");
    const xcb_window_t window = active.empty() ? XCB_NONE : active.front();
    server_.push(FocusNews{window, classify(window)});
}

ClassifyFocus::Kind Applications::classify(xcb_window_t window) {
    // WM_CLASS holds the instance's name and then the class's name, each ended by a zero.
    const std::string names = x_.property(window, "WM_CLASS");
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

Applications::Serial Applications::begin(Wait wait) {
    const Serial serial = ++last_serial_;
    waits_.emplace(serial, std::move(wait));
    watch(serial, std::nullopt);
    return serial;
}

// Pings the application. It reads events in order, so its reply proves that it has read all earlier input. If
// input starts going to another window, that window is pinged instead: a closed window never replies, and a
// hung one must not delay input to others.
void Applications::watch(Serial serial, std::optional<xcb_window_t> pinged) {
    const auto wait = waits_.find(serial);
    if (wait == waits_.end()) {
        return;
    }
    const xcb_window_t window = find(wait->second.which);
    if (window != pinged) {
        if (window == XCB_NONE || !x_.lists(window, "WM_PROTOCOLS", "_NET_WM_PING")) {
            return loop_.post([this, serial] { finish(serial, true); }, wait->second.grace);
        }
        x_.send_event(window, xcb_client_message_event_t{
                                  .response_type = XCB_CLIENT_MESSAGE,
                                  .format = 32,
                                  .window = window,
                                  .type = x_.atom("WM_PROTOCOLS"),
                                  .data = {.data32 = {x_.atom("_NET_WM_PING"), serial, window}}});
    }
    loop_.post([this, serial, window] { watch(serial, window); }, heartbeat);
}

void Applications::finish(Serial serial, bool caught_up) {
    if (const auto wait = waits_.extract(serial)) {
        wait.mapped().then(caught_up);
    }
}

}  // namespace screenhost::guest::x11
