#pragma once

#include <set>

#include "machine/guest/desktop_link.hpp"
#include "machine/input.hpp"
#include "qmp/commands.hpp"

namespace screenhost::machine {

using wire::desktop::Key;

/// What QEMU's devices have down.
struct Pressed {
    std::set<Key> keys;
    std::set<Button> buttons;
    /// What a USB tablet last had on its x axis.
    std::optional<int> x;
};

struct KeyMove {
    Key key = 0;
    bool down = false;
    /// How many characters of a text this types.
    std::size_t characters = 0;
};

enum class Wheel { Up, Down, Left, Right };

/// The events of one call. They go out as fast as the desktop acknowledges them or, where nothing
/// acknowledges them, at a pace that the devices can take.
class InputStream {
public:
    InputStream(qmp::Monitor& monitor, DesktopLink& desktop, Pressed& pressed, Budget budget);

    /// Chooses between the two ways, and lets what an earlier call left in flight arrive.
    void begin();
    /// Zero while nothing acknowledges.
    wire::Session session() const { return session_; }
    void go_unacknowledged();
    /// For a person's events, which never wait for the helper.
    void never_wait() { hurried_ = true; }
    bool has_sent() const { return has_sent_; }
    /// Whether QEMU may have missed some of what Pressed records.
    bool has_failed() const { return has_failed_; }
    std::size_t characters_typed();

    /// One report, which the guest reads at once: a key that goes down and up in it cannot repeat.
    /// Leaves out moves that would change nothing.
    void move_keys(std::span<const KeyMove> moves);
    void move_pointer(Point to, Size desktop);
    void set_button(Button button, bool down);
    void turn(Wheel wheel);
    void select(qmp::PointerDevice device);
    /// For what only the PS/2 mouse has.
    void with_mouse(const std::function<void()>& steps);
    /// Has the helper make input that no device can: `characters` of a text, or none.
    template <typename Request>
    void inject(const Request& request, std::size_t characters = 0) {
        if (hurried_) {
            desktop_.link().post(request);
            return;
        }
        make_room_for_all();
        ask(request);
        characters_unacknowledged_ += characters;
    }
    /// Waits until a press and its release can follow each other with no wait between them.
    void make_room_for_click();
    /// Waits until nothing is in flight, however long the guest is silent.
    void make_room_for_all() { wait_for_room(InFlight::virtio_window); }
    /// Waits until the desktop has all that was sent, or its helper is no longer there to say so.
    void drain();
    void pause(Millis duration);

    /// Lets go of all but `kept`. Neither a spent budget nor a full window holds that back.
    void release(const Pressed& kept, Millis wait_for_arrival);
    /// Lets go of keys, and of all buttons, that may be down without our knowledge. Takes each key
    /// off the list as it goes.
    void release_unknown(std::vector<Key>& keys);

private:
    template <typename Request>
    void ask(const Request& request) {
        has_sent_ = true;
        desktop_.link().begin(request, session_).template see_through<wire::Done>(budget_);
    }
    void move_usb_tablet(Point axes);
    void wait_for_room(std::size_t entries);
    void send(std::span<const qmp::InputEvent> events, std::span<const InFlight::Expected> expected);
    [[noreturn]] void fail_for_time() const;

    qmp::Monitor& monitor_;
    DesktopLink& desktop_;
    Pressed& pressed_;
    Budget budget_;
    wire::Session session_;
    bool releasing_ = false;
    bool hurried_ = false;
    bool has_sent_ = false;
    bool has_failed_ = false;
    std::size_t characters_before_;
    std::size_t characters_unacknowledged_ = 0;
};

}  // namespace screenhost::machine
