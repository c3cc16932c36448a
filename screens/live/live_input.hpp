#pragma once

#include <deque>
#include <thread>

#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// A person's paste shortcut, with the text on their own clipboard. The newer of the two clipboards is
/// pasted.
struct LivePaste {
    std::string text;
    /// The number of the guest's last copy that is older than `text`. See Clipboard::latest_copy().
    std::uint64_t outdates = 0;
    /// Shift was held, which asks for plain text.
    bool plain = false;
};

/// Delivers the input of one live view. While the view's person has control, each event waits in the screen's
/// input queue like any call. At other times events are dropped. The destructor delivers what is still
/// queued, unless the person's session has ended, and releases the keys and buttons that are down.
class LiveInput {
public:
    /// A string is text for the guest's clipboard.
    using Item = std::variant<machine::live::Event, std::string, LivePaste>;

    /// `on_change` is called, on any thread, when is_full() or take_loss() may have a new answer.
    LiveInput(const Context& context, const Pass& pass, std::function<void()> on_change);

    void add(Item item);
    /// Returns true if the sender should wait before it adds more.
    bool is_full() const;
    /// Returns true if a keystroke, click or paste has failed to reach the guest since the last call.
    bool take_loss() { return lost_.exchange(false); }

private:
    struct Waiting {
        Item item;
        TurnQueue::Ticket ticket;
        std::stop_token control_token;
        /// The item only moves the pointer, so a later motion can replace it.
        bool motion = false;
    };

    void run(const std::stop_token& stop);
    bool deliver_in_turn(const Waiting& waiting);
    void deliver(const machine::live::Event& event, const Budget& budget);
    void deliver(const std::string& text, const Budget& budget);
    void deliver(const LivePaste& paste, const Budget& budget);
    void note_loss(const Item& item);
    void release_held();
    /// Does the work in the ticket's turn. Returns false if the turn did not come or the work failed.
    bool in_turn(const TurnQueue::Ticket& ticket, const Budget& budget,
                 const std::function<void(const Budget&)>& work);

    const Context& context_;
    const Pass& pass_;
    const std::function<void()> on_change_;
    std::atomic<bool> lost_ = false;
    // Only the delivering thread uses the next two members.
    bool ctrl_is_down_ = false;
    /// A copy or cut shortcut has been delivered since the last paste.
    bool may_copy_ = false;

    mutable std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<Waiting> queue_;
    std::size_t queued_text_ = 0;
    std::optional<std::set<machine::Button>> buttons_;
    std::jthread thread_;
};

}  // namespace screenhost::screens
