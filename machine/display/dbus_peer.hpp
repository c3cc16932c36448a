#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <system_error>

#include <poll.h>
#include <sys/socket.h>
#include <systemd/sd-bus.h>

#include "common/error.hpp"
#include "common/system/watchdog.hpp"

namespace screenhost::machine {

/// Throws SCREEN_UNAVAILABLE if an sd-bus function has returned an error.
inline int check_dbus(int result) {
    if (result < 0) {
        throw unavailable(
            "The connection to the VM's display failed: " + std::generic_category().message(-result) + ".");
    }
    return result;
}

/// The client end of a peer-to-peer D-Bus connection (no bus daemon) over a socket pair. Only one thread may
/// use it. No call blocks, and a broken connection throws SCREEN_UNAVAILABLE.
class DbusPeer {
public:
    /// Called with every method call, signal and reply. step() rethrows any exception from it.
    using Handler = std::function<void(sd_bus_message* message)>;

    /// Sends the client's whole side of the D-Bus authentication up front, so QEMU never has to wait for it.
    explicit DbusPeer(Handler handler) : handler_(std::move(handler)) {
        sd_bus* bus = nullptr;
        check_dbus(sd_bus_new(&bus));
        bus_.reset(bus);

        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
            throw errno_error("Cannot make a socket for the VM's display");
        }
        far_end_ = Fd(ends[1]);
        if (const int result = sd_bus_set_fd(bus, ends[0], ends[0]); result < 0) {
            ::close(ends[0]);
            check_dbus(result);
        }
        lease_.emplace(ends[0]);
        check_dbus(sd_bus_add_filter(bus, nullptr, receive, this));
        check_dbus(sd_bus_start(bus));
    }
    DbusPeer(const DbusPeer&) = delete;
    DbusPeer& operator=(const DbusPeer&) = delete;

    ~DbusPeer() {
        // close() alone would leave the socket open if a child between fork and exec has a copy of it.
        ::shutdown(sd_bus_get_fd(bus_.get()), SHUT_RDWR);
    }

    /// Returns the socket end to pass to QEMU. Close it afterwards, or a disconnect by QEMU goes unnoticed.
    Fd take_far_end() { return std::move(far_end_); }

    /// Calls a method without waiting. The reply goes to the handler.
    template <typename... Arguments>
    void call(const char* path, const char* interface, const char* member, const char* types = "",
              Arguments... arguments) {
        check_dbus(sd_bus_call_method_async(bus_.get(), nullptr, nullptr, path, interface, member, receive,
                                            this, types, arguments...));
    }

    /// Processes at most one pending message. Returns false if there was nothing to do.
    bool step() {
        lease_.value().renew();
        const int result = sd_bus_process(bus_.get(), nullptr);
        if (thrown_) {
            std::rethrow_exception(std::exchange(thrown_, nullptr));
        }
        check_dbus(result);
        check_dbus(sd_bus_is_open(bus_.get()) > 0 ? 0 : -ECONNRESET);
        return result > 0;
    }

    /// Returns what to poll for after a step() that had no work.
    pollfd awaited() const {
        return {check_dbus(sd_bus_get_fd(bus_.get())),
                static_cast<short>(check_dbus(sd_bus_get_events(bus_.get()))), 0};
    }

private:
    struct Close {
        void operator()(sd_bus* bus) const { sd_bus_close_unref(bus); }
    };

    static int receive(sd_bus_message* message, void* self, sd_bus_error* /*error*/) {
        auto& peer = *static_cast<DbusPeer*>(self);
        try {
            peer.handler_(message);
        } catch (const std::exception&) {
            // An exception must not pass through sd-bus, which is C.
            peer.thrown_ = std::current_exception();
        }
        return 1;
    }

    Handler handler_;
    std::exception_ptr thrown_;
    Fd far_end_;
    std::unique_ptr<sd_bus, Close> bus_;
    /// Has a watchdog shut the socket if this process freezes, since QEMU queues unread data without limit.
    std::optional<SocketLease> lease_;
};

}  // namespace screenhost::machine
