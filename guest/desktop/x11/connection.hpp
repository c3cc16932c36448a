#pragma once

#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <xcb/xcb.h>

#include "guest/desktop/protocol.hpp"

namespace screenhost::guest::x11 {

using namespace std::chrono_literals;
using namespace wire::desktop;

/// An X keycode is Linux's key number plus this offset.
constexpr int keycode_offset = 8;

struct Free {
    void operator()(void* memory) const { std::free(memory); }
};

template <typename Value>
using Owned = std::unique_ptr<Value, Free>;

/// Returns the event as a `Type`, or null if the event's code is not `code`.
template <typename Type>
const Type* event_as(const xcb_generic_event_t& event, int code) {
    constexpr int sent_by_client = 0x80;
    return (event.response_type & ~sent_by_client) == code ? reinterpret_cast<const Type*>(&event) : nullptr;
}

/// Holds a connection to the X server. Only one thread may use it.
class Connection {
public:
    Connection();

    xcb_connection_t* get() const { return connection_.get(); }
    xcb_window_t root() const { return root_; }

    /// Waits for a reply. Returns null if the server refuses, as it does for a window that has just gone.
    template <typename Reply, typename Cookie>
    Owned<Reply> ask(Reply* (*reply)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
        return Owned<Reply>(reply(get(), cookie, nullptr));
    }

    /// Waits for a reply, and throws if the server refuses.
    template <typename Reply, typename Cookie>
    Owned<Reply> need(Reply* (*reply)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                      Cookie cookie) const {
        auto answer = ask(reply, cookie);
        if (!answer) {
            throw std::runtime_error("The guest's X server refused a request. Try again.");
        }
        return answer;
    }

    /// Waits until the server has carried out a checked request, and throws if the server refuses.
    void confirm(xcb_void_cookie_t cookie, const std::string& what) const;

    xcb_atom_t atom(const std::string& name);
    /// Returns the first 16 KiB of a property, or an empty string if the window lacks the property.
    std::string property(xcb_window_t window, const std::string& name);
    /// Reads a property that lists atoms or windows.
    std::vector<std::uint32_t> list(xcb_window_t window, const std::string& name);
    bool lists(xcb_window_t window, const std::string& name, const std::string& item);
    xcb_window_t selection_owner(const std::string& name);
    /// Creates a window that is never shown.
    xcb_window_t create_window(std::uint32_t event_mask) const;
    /// Asks for XInput events on the root window, and returns that extension's opcode.
    std::uint8_t select_input_events(std::uint16_t devices, std::uint32_t mask) const;

    template <typename Event>
    void send_event(xcb_window_t window, const Event& event,
                    std::uint32_t mask = XCB_EVENT_MASK_NO_EVENT) const {
        // Pad the event, since xcb_send_event() always reads 32 bytes.
        std::string bytes(reinterpret_cast<const char*>(&event), sizeof event);
        bytes.resize(32);
        xcb_send_event(get(), 0, window, mask, bytes.data());
    }

    /// Exits if the X server has gone. The helper daemon then restarts this program, which connects to the
    /// next X server.
    void exit_if_lost() const;

private:
    std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> connection_;
    xcb_window_t root_ = XCB_NONE;
    std::map<std::string, xcb_atom_t> atoms_;
};

}  // namespace screenhost::guest::x11
