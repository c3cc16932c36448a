#include "guest/windows/desktop/arrivals.hpp"

#include <array>

#include "guest/desktop/scan_codes.hpp"

namespace screenhost::guest {
namespace {

using wire::desktop::Arrival;

void read_key(const RAWKEYBOARD& event, std::vector<Arrival>& arrivals) {
    // The Pause key sends a second code, which equals Num Lock's code and means nothing.
    const bool second_half_of_pause = event.MakeCode == 0x45 && event.VKey == 0xff;
    const int prefix = (event.Flags & RI_KEY_E0) != 0 ? 0xe000 : (event.Flags & RI_KEY_E1) != 0 ? 0xe100 : 0;
    const wire::desktop::Key key = wire::desktop::key_with_scan_code(prefix | event.MakeCode);
    if (key != 0 && event.VKey != VK_PACKET && !second_half_of_pause) {
        arrivals.push_back(
            {(event.Flags & RI_KEY_BREAK) != 0 ? Arrival::Kind::KeyUp : Arrival::Kind::KeyDown, key});
    }
}

void read_pointer(const RAWMOUSE& event, std::vector<Arrival>& arrivals) {
    // Every report from a tablet carries a position, so only the host knows whether the pointer moved. The
    // host ignores a Motion that it does not expect.
    if ((event.usFlags & MOUSE_MOVE_ABSOLUTE) != 0 || event.lLastX != 0 || event.lLastY != 0) {
        arrivals.push_back({Arrival::Kind::Motion});
    }
    // Five buttons have two bits each: down, then up.
    for (int bit = 0; bit < 10; ++bit) {
        if ((event.usButtonFlags >> bit & 1) != 0) {
            arrivals.push_back({bit % 2 == 0 ? Arrival::Kind::ButtonDown : Arrival::Kind::ButtonUp});
        }
    }
    if ((event.usButtonFlags & RI_MOUSE_WHEEL) != 0) {
        arrivals.insert(arrivals.end(), std::abs(static_cast<SHORT>(event.usButtonData)) / WHEEL_DELTA,
                        {Arrival::Kind::Notch});
    }
}

}  // namespace

void ask_for_raw_input(HWND window) {
    constexpr USHORT desktop_controls = 1;
    constexpr USHORT mouse = 2;
    constexpr USHORT keyboard = 6;
    const std::array<RAWINPUTDEVICE, 2> devices{{{desktop_controls, mouse, RIDEV_INPUTSINK, window},
                                                 {desktop_controls, keyboard, RIDEV_INPUTSINK, window}}};
    require(::RegisterRawInputDevices(devices.data(), devices.size(), sizeof(RAWINPUTDEVICE)) != 0,
            "Cannot watch input");
}

void read_raw_input(LPARAM message, std::vector<Arrival>& arrivals) {
    RAWINPUT input{};
    UINT size = sizeof input;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    ::GetRawInputData(reinterpret_cast<HRAWINPUT>(message), RID_INPUT, &input, &size, sizeof(RAWINPUTHEADER));
    // Ignore input that a program injected, which has no device handle.
    if (input.header.hDevice == nullptr) {
        return;
    }
    if (input.header.dwType == RIM_TYPEKEYBOARD) {
        read_key(input.data.keyboard, arrivals);
    } else if (input.header.dwType == RIM_TYPEMOUSE) {
        read_pointer(input.data.mouse, arrivals);
    }
}

}  // namespace screenhost::guest
