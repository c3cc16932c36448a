#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <poll.h>
#include <systemd/sd-bus.h>

#include "common/system/watchdog.hpp"

namespace screenhost::machine {

/// Throws SCREEN_UNAVAILABLE for a negative result of sd-bus.
int check_dbus(int result);

/// The client's end of a D-Bus connection without a bus, over a socket pair. For one thread.
/// It never blocks, and a broken connection throws SCREEN_UNAVAILABLE.
class DbusPeer {
public:
    /// Gets every call, signal and reply. What it throws comes out of `step`.
    using Handler = std::function<void(sd_bus_message* message)>;

    /// Writes our whole part of the authentication, so that the server never has to wait for it.
    explicit DbusPeer(Handler handler);
    DbusPeer(const DbusPeer&) = delete;
    DbusPeer& operator=(const DbusPeer&) = delete;
    ~DbusPeer();

    /// The server's end. Its closing goes unnoticed until the caller has closed this copy too.
    Fd take_far_end() { return std::move(far_end_); }

    /// The reply goes to the handler.
    template <typename... Arguments>
    void call(const char* path, const char* interface, const char* member, const char* types = "",
              Arguments... arguments) {
        check_dbus(sd_bus_call_method_async(bus_.get(), nullptr, nullptr, path, interface, member, receive,
                                            this, types, arguments...));
    }

    /// Does a little of the work that is due; false if there was none.
    bool step();
    /// What to wait for after a `step` that had no work.
    pollfd awaited() const;

private:
    struct Close {
        void operator()(sd_bus* bus) const { sd_bus_close_unref(bus); }
    };

    static int receive(sd_bus_message* message, void* self, sd_bus_error* error);

    Handler handler_;
    std::exception_ptr thrown_;
    Fd far_end_;
    std::unique_ptr<sd_bus, Close> bus_;
    /// QEMU queues without limit what is not read.
    std::optional<SocketLease> lease_;
};

}  // namespace screenhost::machine
