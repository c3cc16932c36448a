#include "guest/desktop/x11/connection.hpp"

#include <algorithm>

#include <xcb/xinput.h>

namespace screenhost::guest::x11 {

Connection::Connection() : connection_(xcb_connect(nullptr, nullptr), xcb_disconnect) {
    exit_if_lost();
    root_ = xcb_setup_roots_iterator(xcb_get_setup(get())).data->root;
}

void Connection::confirm(xcb_void_cookie_t cookie, const std::string& what) const {
    if (const Owned<xcb_generic_error_t> error{xcb_request_check(get(), cookie)}) {
        throw std::runtime_error("The guest's X server refused to " + what + " (error " +
                                 std::to_string(error->error_code) + "). Try again.");
    }
}

xcb_atom_t Connection::atom(const std::string& name) {
    xcb_atom_t& atom = atoms_[name];
    if (atom == XCB_NONE) {
        const auto length = static_cast<std::uint16_t>(name.size());
        atom = need(xcb_intern_atom_reply, xcb_intern_atom(get(), 0, length, name.data()))->atom;
    }
    return atom;
}

std::string Connection::property(xcb_window_t window, const std::string& name) {
    constexpr std::uint32_t max_words = 4096;
    const auto reply = ask(xcb_get_property_reply,
                           xcb_get_property(get(), 0, window, atom(name), XCB_ATOM_ANY, 0, max_words));
    if (!reply) {
        return {};
    }
    return {static_cast<const char*>(xcb_get_property_value(reply.get())),
            static_cast<std::size_t>(xcb_get_property_value_length(reply.get()))};
}

std::vector<std::uint32_t> Connection::list(xcb_window_t window, const std::string& name) {
    const std::string bytes = property(window, name);
    std::vector<std::uint32_t> items(bytes.size() / sizeof(std::uint32_t));
    bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(std::uint32_t));
    return items;
}

bool Connection::lists(xcb_window_t window, const std::string& name, const std::string& item) {
    const std::vector<std::uint32_t> items = list(window, name);
    return std::find(items.begin(), items.end(), atom(item)) != items.end();
}

xcb_window_t Connection::selection_owner(const std::string& name) {
    return need(xcb_get_selection_owner_reply, xcb_get_selection_owner(get(), atom(name)))->owner;
}

xcb_window_t Connection::create_window(std::uint32_t event_mask) const {
    const xcb_window_t window = xcb_generate_id(get());
    xcb_create_window(get(), 0, window, root_, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                      XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK, &event_mask);
    return window;
}

std::uint8_t Connection::select_input_events(std::uint16_t devices, std::uint32_t mask) const {
    // Ask for XInput 2.2. Before version 2.1, raw events are not delivered while another client has a grab.
    need(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(get(), 2, 2));
    const struct {
        xcb_input_event_mask_t head;
        std::uint32_t bits;
    } selection{{devices, 1}, mask};
    confirm(xcb_input_xi_select_events_checked(get(), root_, 1, &selection.head), "report input");
    return xcb_get_extension_data(get(), &xcb_input_id)->major_opcode;
}

void Connection::exit_if_lost() const {
    if (xcb_connection_has_error(get()) != 0) {
        std::_Exit(EXIT_FAILURE);
    }
}

}  // namespace screenhost::guest::x11
