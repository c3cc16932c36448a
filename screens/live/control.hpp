#pragma once

#include <future>

#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// Hands control of a screen to a person and back. Neither side finds what the other left behind: keyboard
/// keys that are down, or text on the clipboard. While the person has control, the Gate blocks other callers.
class Control {
public:
    explicit Control(const Context& context) : context_(context) {}

    /// Gives the caller control. Returns once API keys' calls have ended, or within 2 s if the guest hangs.
    Hold take(const Pass& pass);
    /// Delivers the person's queued input, and ends their control. If input is still being delivered at the
    /// timeout, this throws SCREEN_UNAVAILABLE and they keep control. Input is dropped only if the guest
    /// accepts none at all.
    void release(const Pass& pass);
    /// Waits until control is taken or ends. `seen` says whether the caller believes that control is held.
    static std::optional<Hold> await_change(const Pass& pass, std::optional<bool> seen, Seconds wait);

    /// Ends control if the person is idle or deleted, and releases keyboard keys that are down too long.
    void tick(const ScreenPtr& screen);

private:
    /// Runs `work` in the ticket's turn, on its own thread, so that a hung guest delays nothing else.
    void in_turn(TurnQueue::Ticket ticket, std::function<void()> work);

    const Context& context_;
    std::mutex mutex_;
    std::vector<std::future<void>> chores_;
};

/// Restarts the person's idle timer, and makes all earlier screenshots stale. Throws unless the person has
/// control. Call this during the input turn, before sending the person's input.
void note_person_input(const Context& context, Screen& screen, const Actor& person);
/// Restarts the idle timer, if this person has control.
void keep_control(const Context& context, Screen& screen, const Actor& person);

/// Clears a person's leftover text from the clipboard, and throws SCREEN_UNAVAILABLE if that fails. Call this
/// before anything that could let an API key read the clipboard.
void keep_paste_from_keys(const Pass& pass);

/// Whether a person has sent input since this API key last saw the desktop.
bool must_look(const ScreenRow& row, const Actor& key);
/// Throws STALE_OBSERVATION if the caller is a key that must look.
void require_look(const Pass& pass);
/// Records that the calling API key has seen the desktop. Call this whenever it is shown, in any form.
void note_look(const Pass& pass);

machine::ClipboardText read_clipboard(const Pass& pass);
/// Waits for the call's input turn, and puts text on the guest's clipboard.
void write_clipboard(const Context& context, Pass& pass, const std::string& text);

}  // namespace screenhost::screens
