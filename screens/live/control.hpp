#pragma once

#include <future>

#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// Hands a screen to a person and back, and sees to it that neither side finds what the other left
/// behind: keys that are down, or text on the clipboard. The gate enforces the hold in between.
class Control {
public:
    explicit Control(const Context& context) : context_(context) {}

    /// Returns once the keys' calls have ended, or in time to answer within 2 s if the guest is hung.
    Hold take(const Pass& pass);
    /// Delivers the person's waiting input, and ends the hold. If input is still going in when the call's
    /// time is up, this throws SCREEN_UNAVAILABLE and the hold stays. Input is dropped only if the guest
    /// takes none.
    void release(const Pass& pass);
    /// Waits until control is taken or ends. `seen` says whether the caller believes that control is held.
    static std::optional<Hold> await_change(const Pass& pass, std::optional<bool> seen, Seconds wait);

    /// Ends a hold whose time is up or whose person is gone, and lets go of keys that have been down too
    /// long.
    void tick(const ScreenPtr& screen);

private:
    /// Runs `work` on a thread of its own, so that a hung guest delays nothing else.
    void in_turn(TurnQueue::Ticket ticket, std::function<void()> work);

    const Context& context_;
    std::mutex mutex_;
    std::vector<std::future<void>> chores_;
};

/// Restarts the person's timer, and makes stale whatever the keys have seen. Throws unless the person has
/// control. Call this in the turn, before a person's input goes out.
void note_person_input(const Context& context, Screen& screen, const Actor& person);
/// Restarts the timer, if this person has control.
void keep_control(const Context& context, Screen& screen, const Actor& person);

/// Call this before anything by which a key could read the clipboard. Throws SCREEN_UNAVAILABLE while
/// a person's text cannot be cleared from the clipboard.
void keep_paste_from_keys(const Pass& pass);

/// Whether a person's input has come since this key last saw the desktop.
bool must_look(const ScreenRow& row, const Actor& key);
/// Call this when a key is shown the desktop, in any form.
void note_look(const Pass& pass);

machine::ClipboardText read_clipboard(const Pass& pass);
/// Puts text on the guest's clipboard, in the call's turn.
void write_clipboard(const Context& context, Pass& pass, const std::string& text);

}  // namespace screenhost::screens
