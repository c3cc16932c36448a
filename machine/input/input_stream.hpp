#pragma once

#include <set>

#include "machine/guest/desktop_link.hpp"
#include "machine/input.hpp"
#include "qmp/commands.hpp"

namespace screenhost::machine {

using wire::desktop::Key;

/// The keys and buttons that are down on QEMU's devices.
struct Pressed {
    std::set<Key> keys;
    std::set<Button> buttons;
    /// The last value sent on the USB tablet's x axis.
    std::optional<int> x;
};

struct KeyMove {
    Key key = 0;
    bool down = false;
    /// How many characters of the text count as typed by this key event.
    std::size_t characters = 0;
};

enum class Wheel { Up, Down, Left, Right };

/// Sends the events of one call. They go out as fast as the desktop acknowledges them or, if nothing
/// acknowledges them, at a pace that the devices can take.
class InputStream {
public:
    InputStream(qmp::Monitor& monitor, DesktopLink& desktop, Pressed& pressed, Budget budget)
        : monitor_(monitor), desktop_(desktop), pressed_(pressed), budget_(std::move(budget)) {}

    /// Waits for an earlier call's input to arrive, then checks whether the guest is acknowledging input.
    void begin();
    /// Returns the id of the link session that acknowledges this stream's events, or zero if none does.
    wire::Session session() const { return session_; }

    /// Stops waiting for acknowledgements. Input already in flight counts as typed, since it fits in the
    /// guest's queues. All later input counts as typed once it is sent.
    void go_unacknowledged() {
        session_ = 0;
        characters_unacknowledged_ += desktop_.stop_expecting();
    }

    /// Makes the stream send without waiting for the guest's helper. Used for input from the live view.
    void never_wait() { never_waits_ = true; }
    bool has_sent() const { return has_sent_; }
    /// Whether a QMP command failed, so that Pressed may not match the state of QEMU's devices.
    bool has_failed() const { return has_failed_; }

    std::size_t characters_typed() {
        return desktop_.characters_arrived() - characters_before_ + characters_unacknowledged_;
    }

    /// Sends the presses and releases as one report, which the guest reads at once, so a key that goes down
    /// and up in it cannot auto-repeat. Events that would change nothing are left out.
    void move_keys(std::span<const KeyMove> moves);
    void move_pointer(Point to, Size desktop);
    void set_button(Button button, bool down);
    void turn(Wheel wheel);
    void select(qmp::PointerDevice device);
    /// Selects the PS/2 mouse during `steps`, for the buttons and the wheel that the tablet lacks.
    void with_mouse(const std::function<void()>& steps);
    /// Has the guest's helper produce input that no device can. `characters` is how many the request types.
    template <typename Request>
    void inject(const Request& request, std::size_t characters = 0) {
        if (never_waits_) {
            desktop_.link().post(request);
            return;
        }
        make_room_for_all();
        ask(request);
        characters_unacknowledged_ += characters;
    }
    /// Waits until a press and its release can follow each other with no wait between them.
    void make_room_for_click() { wait_for_room(4); }
    /// Waits until all input sent has been acknowledged, even if the guest is silent for a long time.
    void make_room_for_all() { wait_for_room(InFlight::virtio_window); }
    /// Waits until the guest has acknowledged all input sent, or its helper has stopped answering.
    void drain();
    void pause(Millis duration);

    /// Releases all keys and buttons but `kept`, even if time has run out or the in-flight limit is reached.
    void release(const Pressed& kept, Millis wait_for_arrival);
    /// Releases every button and the listed keys, which may be down without our knowledge. Each key is
    /// removed from the list once it has been released.
    void release_unknown(std::vector<Key>& keys);

private:
    template <typename Request>
    void ask(const Request& request) {
        has_sent_ = true;
        desktop_.link().begin(request, session_).template perform<wire::Done>(budget_);
    }
    void move_usb_tablet(Point axes);
    void wait_for_room(std::size_t entries);
    void send(std::span<const qmp::InputEvent> events, std::span<const InFlight::Expected> expected);
    [[noreturn]] void fail_for_time() const;

    qmp::Monitor& monitor_;
    DesktopLink& desktop_;
    Pressed& pressed_;
    Budget budget_;
    wire::Session session_ = desktop_.acknowledging_session();
    bool releasing_ = false;
    bool never_waits_ = false;
    bool has_sent_ = false;
    bool has_failed_ = false;
    std::size_t characters_before_ = desktop_.characters_arrived();
    std::size_t characters_unacknowledged_ = 0;
};

}  // namespace screenhost::machine
