#include "guest/windows/port.hpp"

#include <array>
#include <utility>

#include <winioctl.h>

namespace screenhost::guest {
namespace {

/// How often to check whether a host has connected. The driver notifies only windows and services that have
/// registered for it, so the helper polls.
constexpr DWORD host_poll_ms = 200;
/// The largest single write. A write must fit in the virtio queue, where each page takes one slot.
constexpr std::size_t most_written_at_once = 64 << 10;

/// These two definitions follow vioserial's public.h.
constexpr DWORD get_port_information =
    CTL_CODE(FILE_DEVICE_UNKNOWN, 0x800, METHOD_OUT_DIRECT, FILE_ANY_ACCESS);
struct PortInformation {
    UINT id = 0;
    BOOLEAN queue_is_full = 0;
    BOOLEAN host_is_connected = 0;
    BOOLEAN guest_is_connected = 0;
    std::array<char, 256> name{};
};

/// Begins an overlapped call, waits for it, and returns its count of bytes. Returns zero if the call fails.
DWORD complete(HANDLE device, const Handle& event, const auto& begin) {
    OVERLAPPED call{};
    call.hEvent = event.get();
    DWORD count = 0;
    const bool done = begin(&count, &call) != 0 || (::GetLastError() == ERROR_IO_PENDING &&
                                                    ::GetOverlappedResult(device, &call, &count, TRUE) != 0);
    return done ? count : 0;
}

}  // namespace

DevicePort::DevicePort(const wchar_t* name) {
    while (name != nullptr && !device_) {
        try {
            device_ = owned(
                ::CreateFileW((LR"(\\.\Global\)" + std::wstring(name)).c_str(), GENERIC_READ | GENERIC_WRITE,
                              0, nullptr, OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr),
                "Cannot open the port");
        } catch (const wire::Refusal&) {
            // The port's driver may still be starting, or the previous process may still have the port open.
            ::Sleep(host_poll_ms);
        }
    }
}

bool DevicePort::has_host() const {
    PortInformation port;
    const auto ask = [&](DWORD* count, OVERLAPPED* call) {
        return ::DeviceIoControl(device_.get(), get_port_information, nullptr, 0, &port, sizeof port, count,
                                 call);
    };
    require(complete(device_.get(), new_event(), ask) != 0, "Cannot ask the port");
    return port.host_is_connected != 0;
}

bool DevicePort::await_host() {
    if (!device_) {
        return std::exchange(first_host_, false);
    }
    while (!has_host()) {
        ::Sleep(host_poll_ms);
    }
    return true;
}

// If the host disconnects, a pending read does not fail. It waits, and receives the next host's greeting.
std::size_t DevicePort::read(std::span<char> into) {
    HANDLE from = device_ ? device_.get() : ::GetStdHandle(STD_INPUT_HANDLE);
    return complete(from, read_event_, [&](DWORD* count, OVERLAPPED* call) {
        return ::ReadFile(from, into.data(), into.size(), count, call);
    });
}

bool DevicePort::write(std::string_view bytes) {
    HANDLE to = device_ ? device_.get() : ::GetStdHandle(STD_OUTPUT_HANDLE);
    while (!bytes.empty()) {
        const DWORD written = complete(to, write_event_, [&](DWORD* count, OVERLAPPED* call) {
            return ::WriteFile(to, bytes.data(), std::min(bytes.size(), most_written_at_once), count, call);
        });
        if (written == 0) {
            if (!device_ || !has_host()) {
                return false;
            }
            // The driver refuses a write while its queue is full.
            ::Sleep(1);
        }
        bytes.remove_prefix(written);
    }
    return true;
}

}  // namespace screenhost::guest
