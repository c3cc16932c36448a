#include "guest/desktop/x11/input/devices.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <stdexcept>

#include <sys/uio.h>
#include <xcb/xcbext.h>
#include <xcb/xinput.h>

namespace screenhost::guest::x11 {
namespace {

std::optional<WheelAxis> side_wheel_of(const xcb_input_xi_device_info_t& info) {
    for (auto each = xcb_input_xi_device_info_classes_iterator(&info); each.rem > 0;
         xcb_input_device_class_next(&each)) {
        const auto* axis = reinterpret_cast<const xcb_input_scroll_class_t*>(each.data);
        if (each.data->type == XCB_INPUT_DEVICE_CLASS_TYPE_SCROLL &&
            axis->scroll_type == XCB_INPUT_SCROLL_TYPE_HORIZONTAL) {
            return WheelAxis{info.deviceid, axis->number, axis->increment.integral};
        }
    }
    return std::nullopt;
}

/// Moves a device's axes by the given distances, starting with axis number `first`.
void move_axes(Connection& x, std::uint16_t device, std::uint8_t first,
               std::span<const std::int32_t> distances) {
    // xcb has no function for the form of XTEST's FakeInput that moves one device's axes, so the request is
    // built by hand.
    static xcb_extension_t xtest{"XTEST", 0};
    constexpr std::uint8_t fake_input = 2;
    constexpr std::uint8_t relative = 1;
    const std::uint8_t first_event = xcb_get_extension_data(x.get(), &xcb_input_id)->first_event;
    const auto id = static_cast<std::uint8_t>(device);
    struct {
        std::uint32_t header;
        xcb_input_device_motion_notify_event_t motion;
        xcb_input_device_valuator_event_t axes;
    } request{0,
              {.response_type = static_cast<std::uint8_t>(first_event + XCB_INPUT_DEVICE_MOTION_NOTIFY),
               .detail = relative,
               .device_id = static_cast<std::uint8_t>(id | XCB_INPUT_MORE_EVENTS_MASK_MORE_EVENTS)},
              {.response_type = static_cast<std::uint8_t>(first_event + XCB_INPUT_DEVICE_VALUATOR),
               .device_id = id,
               .num_valuators = static_cast<std::uint8_t>(distances.size()),
               .first_valuator = first}};
    std::ranges::copy(distances, request.axes.valuators);
    if (xcb_get_extension_data(x.get(), &xtest)->present == 0) {
        throw std::runtime_error("The X server lacks the XTEST extension.");
    }
    // xcb_send_request() needs two unused iovec entries before the request's own.
    std::array<iovec, 3> parts{{{}, {}, {&request, sizeof request}}};
    const xcb_protocol_request_t kind{.count = 1, .ext = &xtest, .opcode = fake_input, .isvoid = 1};
    x.confirm({xcb_send_request(x.get(), XCB_REQUEST_CHECKED, &parts[2], &kind)}, "move the wheel");
}

}  // namespace

Devices find_devices(Connection& x) {
    const auto reply =
        x.need(xcb_input_xi_query_device_reply, xcb_input_xi_query_device(x.get(), XCB_INPUT_DEVICE_ALL));
    Devices devices;
    std::uint16_t ps2_keyboard = 0;
    bool usb_tablet = false;
    for (auto each = xcb_input_xi_query_device_infos_iterator(reply.get()); each.rem > 0;
         xcb_input_xi_device_info_next(&each)) {
        const xcb_input_xi_device_info_t& info = *each.data;
        const std::string_view name(xcb_input_xi_device_info_name(&info), info.name_len);
        if (info.enabled == 0 || info.type == XCB_INPUT_DEVICE_TYPE_FLOATING_SLAVE) {
            continue;
        }
        if (name == "QEMU Virtio Keyboard") {
            devices.keyboard = info.deviceid;
        } else if (name.starts_with("AT Translated")) {
            ps2_keyboard = info.deviceid;
        } else if (name.starts_with("QEMU Virtio Tablet") || name.starts_with("QEMU QEMU USB Tablet")) {
            devices.tablet = info.deviceid;
            usb_tablet = name.find("USB") != std::string_view::npos;
            devices.side_wheel = side_wheel_of(info).value_or(devices.side_wheel);
        } else if (name.starts_with("ImExPS/2") && devices.side_wheel.device == 0) {
            devices.side_wheel = side_wheel_of(info).value_or(WheelAxis());
        }
    }
    // Every VM has a PS/2 keyboard, but the host types on it only in VMs that have a USB tablet.
    if (usb_tablet) {
        devices.keyboard = ps2_keyboard;
        devices.keyboard_is_ps2 = true;
    }
    return devices;
}

void announce_wheel_position(Connection& x, std::uint16_t device) {
    // The wheels are the two axes after x and y.
    move_axes(x, device, 2, std::array{0, 0});
}

void turn_wheel(Connection& x, const WheelAxis& wheel, bool forwards) {
    // Send all axes from the first, with zeros for the others, since X otherwise applies the distance to the
    // wrong axis. One event holds at most six axes.
    std::array<std::int32_t, 6> distances{};
    distances.at(wheel.number) = forwards ? wheel.notch : -wheel.notch;
    move_axes(x, wheel.device, 0, std::span(distances).first(wheel.number + 1));
}

}  // namespace screenhost::guest::x11
