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

/// The client's end of a D-Bus connection without a bus, over a socket pair. Only one thread may use it. No
/// call blocks, and a broken connection throws SCREEN_UNAVAILABLE.
class DbusPeer {
public:
    /// The handler gets every call, signal and reply. What the handler throws comes out of step().
    using Handler = std::function<void(sd_bus_message* message)>;

    /// Writes our whole part of the authentication, so that the server never has to wait for it.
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
        // Closing is not enough while a child process that is being started has a copy.
        ::shutdown(sd_bus_get_fd(bus_.get()), SHUT_RDWR);
    }

    /// Hands over the server's end. The server's closing goes unnoticed until the caller closes its copy.
    Fd take_far_end() { return std::move(far_end_); }

    /// Calls a method without waiting. The reply goes to the handler.
    template <typename... Arguments>
    void call(const char* path, const char* interface, const char* member, const char* types = "",
              Arguments... arguments) {
        check_dbus(sd_bus_call_method_async(bus_.get(), nullptr, nullptr, path, interface, member, receive,
                                            this, types, arguments...));
    }

    /// Does a little of the work that is due. Returns false if there was none.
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
    /// QEMU queues unread data without limit, so a watchdog shuts the socket if this process freezes.
    std::optional<SocketLease> lease_;
};

}  // namespace screenhost::machine
