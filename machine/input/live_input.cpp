#include "common/scope_guard.hpp"
#include "machine/input/desktop_input.hpp"

namespace screenhost::machine {
namespace {

/// How long to wait for an event's acknowledgement before sending the next. If the guest's helper hangs, a
/// person can still type 20 characters a second, and the guest can freeze for most of a second without loss.
constexpr auto relay_pace = 25ms;
/// The longer wait for a button or modifier, whose order matters: a slow guest can read keyboard and pointer
/// events in either order. If the guest's helper hangs, this wait happens only once.
constexpr auto ordered_pace = 2s;
/// The timeout for typing a character that the guest's layout lacks, for which a key must be remapped.
constexpr auto borrow_limit = 10s;
/// The most clipboard requests in one paste: one for the formats, and up to two for the text (terminals).
constexpr int fetches_in_a_paste = 3;

}  // namespace

void DesktopInput::relay(const live::Event& event, const Budget& budget) {
    desktop_.stop_expecting();
    InputStream stream(monitor_, desktop_, pressed_, budget);
    stream.never_wait();
    const ScopeGuard conclude([&] {
        if (stream.has_failed()) {
            synced_session_.reset();
        }
        if (stream.has_sent()) {
            application_.note_input();
        }
    });
    std::visit([&](const auto& one) { relay(stream, one, budget); }, event);
}

void DesktopInput::relay(InputStream& stream, const live::Key& event, const Budget& budget) {
    auto moves =
        event.down ? live_keys_.press(event.key, desktop_.keyboard()) : live_keys_.release(event.key);
    if (moves) {
        // Windows expects a PS/2 keyboard to auto-repeat. QEMU's does not, so release and re-press the key.
        if (desktop_.is_windows() && event.down && !is_modifier(event.key) && !moves->empty()) {
            moves->insert(moves->end() - 1, {moves->back().key, false});
        }
        stream.move_keys(*moves);
        keep_pace(stream, is_modifier(event.key) ? ordered_pace : relay_pace);
    } else if (is_modifier(event.key)) {
        return;
    } else if (stream.session() == 0) {
        throw unavailable("The guest's keyboard has no such key, and its helper is not answering.");
    } else if (live_keys_.types_text(event.key)) {
        std::size_t typed = 0;
        type(std::u32string(1, qmp::character_of(event.key)), 0ms, typed, budget.at_most(borrow_limit));
    } else {
        tap({event.key}, budget.at_most(borrow_limit));
    }
}

void DesktopInput::relay(InputStream& stream, const live::Pointer& event, const Budget& /*budget*/) {
    const bool clicks = event.buttons != pressed_.buttons;
    if (clicks || event.wheel != Point()) {
        stream.move_keys(live_keys_.restore_modifiers());
        keep_pace(stream, ordered_pace);
    }
    // Skip needless moves: toolkits reset their scroll count after an event from another pointing device.
    if (clicks || event.at != desktop_.pointer().at) {
        stream.move_pointer(event.at, event.desktop);
    }
    for (const Button button : {Button::Left, Button::Right, Button::Middle, Button::Back, Button::Forward}) {
        stream.set_button(button, event.buttons.contains(button));
    }
    if (event.wheel.y != 0) {
        stream.turn(event.wheel.y < 0 ? Wheel::Up : Wheel::Down);
    }
    if (event.wheel.x != 0) {
        stream.turn(event.wheel.x < 0 ? Wheel::Left : Wheel::Right);
    }
    keep_pace(stream, clicks ? ordered_pace : relay_pace);
}

void DesktopInput::relay(InputStream& stream, live::LetGo /*event*/, const Budget& /*budget*/) {
    live_keys_ = {};
    held_.clear();
    stream.release({}, relay_pace);
    keep_pace(stream, relay_pace);
}

void DesktopInput::relay(InputStream& /*stream*/, live::PasteCopy event, const Budget& budget) {
    const auto focused = desktop_.try_call(wire::desktop::ClassifyFocus{}, budget.at_most(budget.left() / 4));
    const bool terminal = focused == wire::desktop::ClassifyFocus::Kind::Terminal;
    tap(qmp::parse_chord(terminal || event.plain ? "ctrl+shift+v" : "ctrl+v"), budget);
    // Later key presses must come after the pasted text, but nothing reports when the paste is done. So read
    // the clipboard too: its owner answers in order, so the application's earlier read is then done.
    for (int fetch = 0; fetch < fetches_in_a_paste && await_events_read(desktop_, budget); ++fetch) {
        if (!desktop_.try_call(wire::desktop::ReadClipboard{}, budget.at_most(budget.left() / 4))) {
            return;
        }
    }
    application_.await_handled(budget);
}

void DesktopInput::keep_pace(InputStream& stream, Millis pace) {
    const bool arrived =
        stream.session() != 0 &&
        desktop_.await_arrival(stream.session(), Budget(helper_is_silent_ ? relay_pace : pace));
    desktop_.stop_expecting();
    if (stream.has_sent()) {
        helper_is_silent_ = !arrived && (helper_is_silent_ || pace > relay_pace);
    }
    // A key release may have been lost, so make the next API input call ask the guest which keys are down.
    if (!arrived && stream.has_sent() && synced_session_) {
        synced_session_ = 0;
    }
}

}  // namespace screenhost::machine
