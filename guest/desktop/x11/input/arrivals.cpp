#include "guest/desktop/x11/input/arrivals.hpp"

#include <thread>

#include <xcb/xinput.h>

namespace screenhost::guest::x11 {
namespace {

constexpr std::uint32_t raw_events =
    XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE |
    XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE |
    XCB_INPUT_XI_EVENT_MASK_RAW_MOTION;

/// The lowest XInput id of a real device. Lower ids belong to the X server's two master devices, and to the
/// two XTEST devices through which programs fake input.
constexpr xcb_input_device_id_t first_real_device = 6;

constexpr auto key_batch_time = 4ms;

/// Returns whether the event changes x or y. A wheel also sends motion events, but on other axes.
bool moves_pointer(const xcb_input_raw_motion_event_t& event) {
    constexpr std::uint32_t x_and_y = 0b11;
    return event.valuators_len > 0 && (*xcb_input_raw_button_press_valuator_mask(&event) & x_and_y) != 0;
}

}  // namespace

// Listen to the master devices, not the physical ones. A master device's events are held back while the
// window manager decides which window a click focuses. So once a click has been reported, any keys that
// follow go to the clicked window.
ArrivalWatch::ArrivalWatch(Server& server)
    : server_(server), opcode_(x_.select_input_events(XCB_INPUT_DEVICE_ALL_MASTER, raw_events)) {}

void ArrivalWatch::run() {
    constexpr std::size_t max_batch = 1024;
    while (true) {
        Arrivals batch;
        for (Owned<xcb_generic_event_t> event(xcb_wait_for_event(x_.get())); event;
             event.reset(batch.events.size() < max_batch ? xcb_poll_for_queued_event(x_.get()) : nullptr)) {
            if (const auto arrival = read(*event)) {
                batch.events.push_back(*arrival);
            }
        }
        x_.exit_if_lost();
        if (!batch.events.empty()) {
            server_.push(batch);
            // Pause so that key events are batched. Reporting each one would cost an emulated guest as much
            // as the typing itself.
            if (batch.events.back().key != 0) {
                std::this_thread::sleep_for(key_batch_time);
            }
        }
    }
}

std::optional<Arrival> ArrivalWatch::read(const xcb_generic_event_t& event) {
    using Kind = Arrival::Kind;
    // All kinds of raw event have the same layout.
    const auto* raw = event_as<xcb_input_raw_motion_event_t>(event, XCB_GE_GENERIC);
    if (raw == nullptr || raw->extension != opcode_ || raw->sourceid < first_real_device) {
        return std::nullopt;
    }
    const auto key = static_cast<Key>(raw->detail - keycode_offset);
    const bool wheel = raw->detail >= 4 && raw->detail <= 7;
    switch (raw->event_type) {
        case XCB_INPUT_RAW_KEY_PRESS:
            return Arrival{Kind::KeyDown, key};
        case XCB_INPUT_RAW_KEY_RELEASE:
            return Arrival{Kind::KeyUp, key};
        case XCB_INPUT_RAW_BUTTON_PRESS:
            return wheel ? std::nullopt : std::optional(Arrival{Kind::ButtonDown});
        case XCB_INPUT_RAW_BUTTON_RELEASE:
            return Arrival{wheel ? Kind::Notch : Kind::ButtonUp};
        default:
            if (!moves_pointer(*raw)) {
                return std::nullopt;
            }
            ++motions_;
            return Arrival{Kind::Motion};
    }
}

}  // namespace screenhost::guest::x11
