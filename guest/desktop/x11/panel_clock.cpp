#include "guest/desktop/x11/panel_clock.hpp"

#include <chrono>
#include <cstdlib>
#include <limits>

#include <sys/timerfd.h>
#include <unistd.h>

#include "common/system/fd.hpp"
#include "guest/desktop/atspi/bus.hpp"

namespace screenhost::guest::x11 {
namespace {

/// Reads and writes the settings of XFCE's panel, which xfconfd keeps. A desktop without xfconfd has no such
/// settings.
class PanelSettings {
public:
    /// Connects to the session's bus, unless the last connection is still open.
    void connect() {
        // Read before checking the connection, since libdbus notices a disconnect only when it reads.
        if (bus_ && dbus_connection_read_write(bus_.get(), 0) != 0 &&
            dbus_connection_get_is_connected(bus_.get()) != 0) {
            return;
        }
        bus_.reset(dbus_bus_get_private(DBUS_BUS_SESSION, nullptr));
        if (bus_) {
            dbus_connection_set_exit_on_disconnect(bus_.get(), 0);
        }
    }

    /// Returns each clock's time format, keyed by the setting's name.
    std::map<std::string, std::string> clock_formats() {
        const Message reply = call("GetAllProperties", "/plugins");
        std::map<std::string, std::string> formats;
        for (atspi::Values all = atspi::Values(reply.get()).inner(); all.more();) {
            atspi::Values setting = all.inner();
            if (const std::string name(setting.text()); name.ends_with("/digital-time-format")) {
                formats[name] = setting.inner().text();
            }
        }
        return formats;
    }

    void set(const std::string& name, const std::string& value) { call("SetProperty", name, value.c_str()); }

    /// Changes a setting, and waits until xfconfd has told the panel. xfconfd does that some time after it
    /// replies, with the value that the setting has by then. So the panel can miss a value that is soon
    /// replaced.
    void set_and_await_signal(const std::string& name, const std::string& value) {
        const char* const changes = "type=signal,interface=org.xfce.Xfconf,member=PropertyChanged";
        dbus_bus_add_match(bus_.get(), changes, nullptr);
        set(name, value);
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        while (!has_signalled(name, value) && std::chrono::steady_clock::now() < deadline &&
               dbus_connection_read_write(bus_.get(), 1000) != 0) {
        }
        dbus_bus_remove_match(bus_.get(), changes, nullptr);
    }

private:
    using Message = std::unique_ptr<DBusMessage, decltype(&dbus_message_unref)>;

    /// Takes the signals that have arrived, and returns whether one of them gives this setting this value.
    bool has_signalled(const std::string& name, const std::string& value) {
        while (const Message signal{dbus_connection_pop_message(bus_.get()), dbus_message_unref}) {
            atspi::Values change(signal.get());
            if (change.text() == "xfce4-panel" && change.text() == name && change.inner().text() == value) {
                return true;
            }
        }
        return false;
    }

    Message call(const char* method, const std::string& name, const char* value = nullptr) {
        const Message request(
            dbus_message_new_method_call("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf", method),
            dbus_message_unref);
        dbus_message_set_auto_start(request.get(), 0);
        DBusMessageIter end{};
        dbus_message_iter_init_append(request.get(), &end);
        for (const char* text : {"xfce4-panel", name.c_str()}) {
            dbus_message_iter_append_basic(&end, DBUS_TYPE_STRING, &text);
        }
        if (value != nullptr) {
            DBusMessageIter variant{};
            dbus_message_iter_open_container(&end, DBUS_TYPE_VARIANT, "s", &variant);
            dbus_message_iter_append_basic(&variant, DBUS_TYPE_STRING, &value);
            dbus_message_iter_close_container(&end, &variant);
        }
        return {bus_ ? dbus_connection_send_with_reply_and_block(bus_.get(), request.get(),
                                                                 DBUS_TIMEOUT_USE_DEFAULT, nullptr)
                     : nullptr,
                dbus_message_unref};
    }

    static void close(DBusConnection* connection) {
        dbus_connection_close(connection);
        dbus_connection_unref(connection);
    }

    std::unique_ptr<DBusConnection, void (*)(DBusConnection*)> bus_{nullptr, close};
};

// Makes each panel clock update now. XFCE's clock sleeps until what it expects to be the next minute, and
// resets that timer only when seconds are added to or removed from its format. So this adds seconds and
// removes them again, inside a markup comment so that they never show.
void wake_panel_clocks(PanelSettings& settings) {
    constexpr std::string_view unseen_seconds = "<!--%S-->";
    settings.connect();
    for (auto [name, format] : settings.clock_formats()) {
        // The seconds are still there if the disk was saved between the two changes.
        if (format.ends_with(unseen_seconds)) {
            format.resize(format.size() - unseen_seconds.size());
        } else {
            settings.set_and_await_signal(name, format + std::string(unseen_seconds));
        }
        settings.set(name, format);
    }
}

/// Returns whether the session bus is up, which it may not be early in a session. Connecting before then
/// would make libdbus start a second bus.
bool session_bus_exists() {
    const char* runtime_folder = std::getenv("XDG_RUNTIME_DIR");
    return runtime_folder != nullptr && ::access((std::string(runtime_folder) + "/bus").c_str(), F_OK) == 0;
}

}  // namespace

void keep_panel_clock_current() {
    const Fd timer(::timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC));
    // This timer never expires. Setting the system's clock cancels the timer, which ends the read below.
    const itimerspec never{.it_value = {.tv_sec = std::numeric_limits<time_t>::max()}};
    if (::timerfd_settime(timer.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, nullptr) != 0) {
        return;
    }
    // Connect now, so that the connection is already in the saved state of the booted VM, which new screens
    // start from. Connecting later would make QEMU's emulator translate that code again in every screen, at a
    // cost of several megabytes each.
    PanelSettings settings;
    if (session_bus_exists()) {
        settings.connect();
    }
    for (std::uint64_t expiries = 0;
         TEMP_FAILURE_RETRY(::read(timer.get(), &expiries, sizeof expiries)) < 0 && errno == ECANCELED;) {
        wake_panel_clocks(settings);
    }
}

}  // namespace screenhost::guest::x11
