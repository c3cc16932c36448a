#include "machine/display/display_listener.hpp"

#include <array>

#include <sys/eventfd.h>

#include "qmp/commands.hpp"

namespace screenhost::machine {
namespace {

constexpr const char* console_interface = "org.qemu.Display1.Console";
constexpr const char* listener_interface = "org.qemu.Display1.Listener";
constexpr const char* properties_interface = "org.freedesktop.DBus.Properties";

/// How far the feed may lag before it reconnects, since QEMU queues updates without limit. The lag is
/// measured with pings, whose replies wait in the same queue.
constexpr auto max_display_lag = 1s;
constexpr auto display_ping_pause = 250ms;
/// How long to wait for a full picture after a resize before reconnecting. QEMU sends one only when the guest
/// redraws the whole display at once, which it may never do.
constexpr auto new_surface_patience = 500ms;

/// The positions of blue, green and red among a pixel's four bytes.
using ChannelPlaces = std::array<int, 3>;
constexpr ChannelPlaces bgrx_places{0, 1, 2};

/// Handles every format that QEMU sends: x8r8g8b8 for VGA, and four orders of 8-bit channels for virtio-gpu.
ChannelPlaces channel_places(std::uint32_t pixman_format) {
    // Mask out the format's alpha width, since alpha is ignored.
    switch (pixman_format & ~0xF000U) {
        case 0x20020888:
            return bgrx_places;
        case 0x20030888:
            return {2, 1, 0};
        case 0x20080888:
            return {3, 2, 1};
        case 0x20090888:
            return {1, 2, 3};
        default:
            throw unavailable("The VM's display has the unknown pixel format " +
                              std::to_string(pixman_format) + ".");
    }
}

std::vector<std::uint8_t> to_bgrx(std::span<const std::uint8_t> rows, Size size, std::size_t stride,
                                  ChannelPlaces places) {
    std::vector<std::uint8_t> bgrx(rows.size());
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const std::size_t pixel = y * stride + x * 4;
            for (std::size_t channel = 0; channel < places.size(); ++channel) {
                bgrx[pixel + channel] = rows[pixel + places[channel]];
            }
        }
    }
    return bgrx;
}

bool is_display_extent(int pixels) {
    return pixels >= 0 && pixels <= display::max_side;
}

bool is_dbus_reply(sd_bus_message* message) {
    std::uint64_t cookie = 0;
    return sd_bus_message_get_reply_cookie(message, &cookie) >= 0;
}

}  // namespace

DisplayListener::DisplayListener(qmp::Session& session, display::Mirror& mirror, const Fd& wake,
                                 const Budget& budget)
    : mirror_(mirror), wake_(wake) {
    qmp::add_display_client(session, control_.take_far_end(), budget);
    register_listener();
    while (!size_) {
        if (budget.spent()) {
            throw unavailable("The VM's display did not answer in time.");
        }
        step(budget);
    }
}

bool DisplayListener::follow(const Budget& budget) {
    const Budget wait = picture_due_ ? budget.at_most(picture_due_->left()) : budget;
    step(pongs_due_.empty() ? wait : wait.at_most(pongs_due_.front().left()));
    return !(picture_due_ && picture_due_->spent()) && (pongs_due_.empty() || !pongs_due_.front().spent());
}

std::uint64_t DisplayListener::ping() {
    listener_.call("/", "org.freedesktop.DBus.Peer", "Ping");
    pongs_due_.emplace_back(max_display_lag);
    next_ping_ = Budget(display_ping_pause);
    return pongs_ + pongs_due_.size();
}

void DisplayListener::step(const Budget& budget) {
    const bool controlled = control_.step();
    if (listener_.step() || controlled) {
        return;
    }
    const std::stop_callback wake(budget.stop_token(), [this] { ::eventfd_write(wake_.get(), 1); });
    std::array<pollfd, 3> watched{control_.awaited(), listener_.awaited(), pollfd{wake_.get(), POLLIN, 0}};
    ::poll(watched.data(), watched.size(), static_cast<int>(budget.left().count()));
    if (eventfd_t count = 0; watched.back().revents != 0) {
        ::eventfd_read(wake_.get(), &count);
    }
}

// QEMU's main loop blocks from this call until we have answered its GetAll request on the listener's socket.
// So no code in between may wait for QEMU.
void DisplayListener::register_listener() {
    control_.call("/org/qemu/Display1/Console_0", console_interface, "RegisterListener", "h",
                  listener_end_.get());
}

void DisplayListener::on_control(sd_bus_message* message) {
    if (sd_bus_message_is_method_error(message, SD_BUS_ERROR_UNKNOWN_METHOD) > 0) {
        // Retry: QEMU accepts calls from a new client a moment before it exports the console object to it.
        register_listener();
    } else if (const sd_bus_error* error = sd_bus_message_get_error(message)) {
        throw unavailable(std::string("The VM's display refused a listener: ") +
                          (error->message != nullptr ? error->message : error->name));
    } else if (is_dbus_reply(message)) {
        listener_end_ = Fd();
    } else if (sd_bus_message_is_signal(message, properties_interface, "PropertiesChanged") > 0) {
        take_properties(message);
    }
}

void DisplayListener::on_listener(sd_bus_message* message) {
    if (sd_bus_message_is_method_call(message, listener_interface, "Update") > 0) {
        take_pixels(message, false);
    } else if (sd_bus_message_is_method_call(message, listener_interface, "Scanout") > 0) {
        take_pixels(message, true);
    } else if (sd_bus_message_is_method_call(message, properties_interface, "GetAll") > 0) {
        check_dbus(sd_bus_reply_method_return(message, "a{sv}", 0));
        return;
    } else if (is_dbus_reply(message) && !pongs_due_.empty()) {
        pongs_due_.pop_front();
        ++pongs_;
        return;
    }
    if (sd_bus_message_get_expect_reply(message) > 0) {
        check_dbus(sd_bus_reply_method_return(message, ""));
    }
    if (pongs_due_.empty() && next_ping_.spent()) {
        ping();
    }
}

void DisplayListener::take_properties(sd_bus_message* message) {
    const char* name = nullptr;
    check_dbus(sd_bus_message_read(message, "s", &name));
    if (std::string_view(name) != console_interface) {
        return;
    }
    check_dbus(sd_bus_message_enter_container(message, 'a', "{sv}"));
    while (check_dbus(sd_bus_message_enter_container(message, 'e', "sv")) > 0) {
        check_dbus(sd_bus_message_read(message, "s", &name));
        if (const std::string_view property = name; property == "Width" || property == "Height") {
            check_dbus(sd_bus_message_read(
                message, "v", "u", property == "Width" ? &console_size_.width : &console_size_.height));
        } else {
            check_dbus(sd_bus_message_skip(message, "v"));
        }
        check_dbus(sd_bus_message_exit_container(message));
    }
    compare_sizes();
}

void DisplayListener::take_pixels(sd_bus_message* message, bool whole) {
    Point at;
    Size size;
    std::uint32_t stride = 0;
    std::uint32_t format = 0;
    check_dbus(whole ? sd_bus_message_read(message, "uuuu", &size.width, &size.height, &stride, &format)
                     : sd_bus_message_read(message, "iiiiuu", &at.x, &at.y, &size.width, &size.height,
                                           &stride, &format));
    const void* data = nullptr;
    std::size_t length = 0;
    check_dbus(sd_bus_message_read_array(message, 'y', &data, &length));
    if (!std::ranges::all_of(std::array{at.x, at.y, size.width, size.height}, is_display_extent) ||
        stride < std::size_t{4} * size.width || length < std::size_t{stride} * size.height) {
        throw unavailable("The VM's display sent a picture that is damaged or too large.");
    }

    std::span rows(static_cast<const std::uint8_t*>(data), length);
    std::vector<std::uint8_t> reordered;
    if (const ChannelPlaces places = channel_places(format); places != bgrx_places) {
        reordered = to_bgrx(rows, size, stride, places);
        rows = reordered;
    }
    if (whole) {
        mirror_.replace(size, rows.data(), stride);
        size_ = size;
        compare_sizes();
    } else {
        mirror_.paint({at.x, at.y, at.x + size.width, at.y + size.height}, rows.data(), stride);
    }
    if (size_) {
        painted_ += 1.0 * size.width * size.height / std::max(1, size_->width * size_->height);
    }
}

// Sets a deadline for a new full picture while the console's announced size and the picture's size differ.
// The two come on different sockets, so either may arrive first.
void DisplayListener::compare_sizes() {
    const auto agree = [](int announced, int sent) { return announced == 0 || announced == sent; };
    if (!size_ || (agree(console_size_.width, size_->width) && agree(console_size_.height, size_->height))) {
        picture_due_.reset();
    } else if (!picture_due_) {
        picture_due_.emplace(new_surface_patience);
    }
}

}  // namespace screenhost::machine
