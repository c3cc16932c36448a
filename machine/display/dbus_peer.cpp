#include "machine/display/dbus_peer.hpp"

#include <array>
#include <system_error>

#include <sys/socket.h>

#include "common/error.hpp"

namespace screenhost::machine {

int check_dbus(int result) {
    if (result < 0) {
        throw unavailable(
            "The connection to the VM's display failed: " + std::generic_category().message(-result) + ".");
    }
    return result;
}

DbusPeer::DbusPeer(Handler handler) : handler_(std::move(handler)) {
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

DbusPeer::~DbusPeer() {
    // Closing is not enough while a child process that is being started has a copy.
    ::shutdown(sd_bus_get_fd(bus_.get()), SHUT_RDWR);
}

bool DbusPeer::step() {
    lease_.value().renew();
    const int result = sd_bus_process(bus_.get(), nullptr);
    if (thrown_) {
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    }
    check_dbus(result);
    check_dbus(sd_bus_is_open(bus_.get()) > 0 ? 0 : -ECONNRESET);
    return result > 0;
}

pollfd DbusPeer::awaited() const {
    return {check_dbus(sd_bus_get_fd(bus_.get())),
            static_cast<short>(check_dbus(sd_bus_get_events(bus_.get()))), 0};
}

int DbusPeer::receive(sd_bus_message* message, void* self, sd_bus_error* /*error*/) {
    auto& peer = *static_cast<DbusPeer*>(self);
    try {
        peer.handler_(message);
    } catch (const std::exception&) {
        // It must not pass through C.
        peer.thrown_ = std::current_exception();
    }
    return 1;
}

}  // namespace screenhost::machine
