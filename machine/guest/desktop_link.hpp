#pragma once

#include "common/shape.hpp"
#include "display/frame.hpp"
#include "guest/desktop/key_plan.hpp"
#include "guest/wire/readiness.hpp"
#include "guest/wire/window_list.hpp"
#include "machine/guest/link.hpp"
#include "machine/input/in_flight.hpp"

namespace screenhost::machine {

/// Connects to the helper process in a guest's desktop session, and caches what it reports. Thread-safe.
class DesktopLink {
public:
    /// How long the guest's helper may be silent before it counts as hung.
    static constexpr auto patience = 10 * wire::desktop::heartbeat;

    struct KnownKeyboard {
        wire::desktop::Layout layout = wire::desktop::us_layout();
        bool caps_lock = false;
    };

    /// `on_change` must not block. It runs when the pointer moves or changes shape, or on a clipboard copy.
    DesktopLink(const std::filesystem::path& socket, Platform platform, std::function<void()> on_change = {});

    Link& link() { return link_; }
    /// Returns the link, or throws SCREEN_UNAVAILABLE if the guest's helper is not answering.
    Link& answering_link(const Budget& budget);
    bool is_windows() const { return platform_.os == Os::Windows; }
    /// QEMU's USB tablet has only three buttons, merges unread reports, and puts its position in each one.
    bool has_usb_tablet() const { return platform_.profile == Profile::Windows; }

    /// Sends a request with no side effects. Throws SCREEN_UNAVAILABLE if the guest's helper does not answer.
    template <typename Request>
    typename Request::Reply query(const Request& request, const Budget& budget) {
        return harmless([&] { return answering_link(budget).call(request, budget); });
    }

    /// Returns the reply, or nothing if the guest's helper is absent, refuses or takes too long.
    template <typename Request>
    std::optional<typename Request::Reply> try_call(const Request& request, const Budget& budget) {
        try {
            return size() ? std::optional(link_.call(request, budget)) : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// Waits for the guest's helper to report its status, unless it has been silent for over `patience`.
    void await_status(const Budget& budget);

    /// Returns the link's session id if the guest's helper is acknowledging input events, or else zero.
    wire::Session acknowledging_session() {
        const std::lock_guard lock(mutex_);
        return answering() && status_->listening ? session_ : 0;
    }

    /// Returns the desktop's size, or nothing if the guest's helper is not answering.
    std::optional<Size> size() {
        const std::lock_guard lock(mutex_);
        return answering() ? std::optional(status_->size) : std::nullopt;
    }

    wire::DesktopState state() { return copy_of(state_); }
    void require_window_manager();

    wire::desktop::FocusNews focus() { return copy_of(focus_); }

    /// Returns a number that changes whenever the list of windows may have, or nothing if the guest does not
    /// say.
    std::optional<std::uint64_t> windows_version() {
        const std::lock_guard lock(mutex_);
        return answering() && reports_windows_ ? std::optional(windows_version_) : std::nullopt;
    }

    /// See Clipboard::latest_copy().
    std::uint64_t latest_copy() {
        const std::lock_guard lock(mutex_);
        return has_copy_ ? copies_ : 0;
    }

    display::Pointer pointer();
    void set_pointer(Point at);
    /// Returns the keyboard layout and Caps Lock state last reported by the guest. The default is US.
    KnownKeyboard keyboard() { return copy_of(keyboard_); }

    void toggle_caps_lock() {
        const std::lock_guard lock(mutex_);
        keyboard_.caps_lock = !keyboard_.caps_lock;
    }

    // The next five functions use `in_flight_`, the record of input that the guest has not yet acknowledged.
    void expect(std::span<const InFlight::Expected> report, std::size_t entries) {
        const std::lock_guard lock(mutex_);
        in_flight_.add(report, entries);
    }

    /// Waits for room in the guest's input queues. Returns false if the budget or the session ended first.
    bool await_room(std::size_t entries, wire::Session session, const Budget& budget);
    /// Waits until the guest has acknowledged all input. Returns false if the budget ended first, the guest's
    /// helper stopped acknowledging, or a hung window manager holds the input back.
    bool await_arrival(wire::Session session, const Budget& budget);

    std::size_t characters_arrived() {
        const std::lock_guard lock(mutex_);
        return in_flight_.characters();
    }

    std::size_t stop_expecting() {
        const std::lock_guard lock(mutex_);
        return in_flight_.clear();
    }

private:
    template <typename Member>
    Member copy_of(const Member& member) {
        const std::lock_guard lock(mutex_);
        return member;
    }

    void forget_session();
    void receive(const wire::Frame& event);
    void take(const wire::desktop::Status& status);
    void take(wire::desktop::Cursor cursor);
    void take(const wire::desktop::LayoutNews& news);
    void announce_pointer(std::unique_lock<std::mutex> lock, const display::Pointer& before);
    bool answering() const { return status_ && Budget::Steady::now() < last_heard_ + patience; }

    bool listening(wire::Session session) const {
        return session == session_ && status_ && status_->listening;
    }

    const Platform platform_;
    std::function<void()> on_change_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    Budget::Steady::time_point last_heard_ = Budget::Steady::now();
    wire::Session session_ = 0;
    std::optional<wire::desktop::Status> status_;
    wire::DesktopState state_;
    display::Pointer pointer_;
    KnownKeyboard keyboard_;
    std::uint64_t copies_ = 0;
    bool has_copy_ = false;
    std::uint64_t windows_version_ = 0;
    bool reports_windows_ = false;
    wire::desktop::FocusNews focus_;
    InFlight in_flight_;
    Link link_;
};

/// Returns the milliseconds that the guest may spend on a request, so that its reply comes within the budget.
inline std::uint32_t guest_limit_ms(const Budget& budget) {
    return std::max(0ms, budget.left() - std::min<Millis>(500ms, budget.left() / 4)).count();
}

}  // namespace screenhost::machine
