#pragma once

#include "common/shape.hpp"
#include "display/frame.hpp"
#include "guest/desktop/key_plan.hpp"
#include "guest/wire/readiness.hpp"
#include "machine/guest/link.hpp"
#include "machine/input/in_flight.hpp"

namespace screenhost::machine {

/// The connection to a guest's desktop process, and all that it has said. For any thread.
class DesktopLink {
public:
    /// A process that has been silent for this long counts as hung.
    static constexpr auto patience = 10 * wire::desktop::heartbeat;

    struct KnownKeyboard {
        wire::desktop::Layout layout = wire::desktop::us_layout();
        bool caps_lock = false;
    };

    /// `on_change` is called after the pointer has moved or changed shape, or an application has copied. It
    /// must not block.
    DesktopLink(const std::filesystem::path& socket, Platform platform, std::function<void()> on_change = {});

    Link& link() { return link_; }
    /// Throws SCREEN_UNAVAILABLE unless the process is answering.
    Link& answering_link(const Budget& budget);
    bool is_windows() const { return platform_.os == Os::Windows; }
    /// Such a tablet has three buttons, merges what the guest has not read, and has its place in every
    /// report.
    bool has_usb_tablet() const { return platform_.profile == Profile::Windows; }

    /// The reply, or nothing if the process is not there, refuses or takes too long.
    template <typename Request>
    std::optional<typename Request::Reply> try_call(const Request& request, const Budget& budget) {
        try {
            return size() ? std::optional(link_.call(request, budget)) : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// Gives a process that is connecting, or has only just gone, the time to report.
    void await_status(const Budget& budget);
    /// The session in which input is being acknowledged; zero if it is not.
    wire::Session acknowledging_session();
    /// Nothing unless the process is answering.
    std::optional<Size> size();
    wire::DesktopState state();
    /// Throws SCREEN_UNAVAILABLE while the window manager is hung.
    void require_window_manager();

    /// As it was last reported.
    wire::desktop::FocusNews focus();
    /// See Clipboard.
    std::uint64_t latest_copy();
    display::Pointer pointer();
    void set_pointer(Point at);
    /// As it was last reported; a US keyboard if it never was.
    KnownKeyboard keyboard();
    void toggle_caps_lock();

    void expect(std::span<const InFlight::Expected> report, std::size_t entries);
    /// False if the budget or the session ended first.
    bool await_room(std::size_t entries, wire::Session session, const Budget& budget);
    /// False if the budget ended first, the session stopped acknowledging, or a hung window manager holds
    /// the input back.
    bool await_arrival(wire::Session session, const Budget& budget);
    /// See InFlight.
    std::size_t characters_arrived();
    std::size_t stop_expecting();

private:
    void forget_session();
    void receive(const wire::Frame& event);
    void take(const wire::desktop::Status& status);
    void take(wire::desktop::Cursor cursor);
    void take(const wire::desktop::LayoutNews& news);
    void announce_pointer(std::unique_lock<std::mutex> lock, const display::Pointer& before);
    bool answering() const;
    bool listening(wire::Session session) const;

    const Platform platform_;
    std::function<void()> on_change_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    Budget::Steady::time_point heard_ = Budget::Steady::now();
    wire::Session session_ = 0;
    std::optional<wire::desktop::Status> status_;
    wire::DesktopState state_;
    display::Pointer pointer_;
    KnownKeyboard keyboard_;
    std::uint64_t copies_ = 0;
    bool has_copy_ = false;
    wire::desktop::FocusNews focus_;
    InFlight in_flight_;
    Link link_;
};

/// How long the guest may work on a request, in milliseconds, for its reply to come within the budget.
inline std::uint32_t guest_share(const Budget& budget) {
    return std::max(0ms, budget.left() - std::min<Millis>(500ms, budget.left() / 4)).count();
}

}  // namespace screenhost::machine
