#pragma once

#include <deque>
#include <thread>

#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// A person's paste shortcut, with the text on their own clipboard. It pastes whichever side is newer.
struct LivePaste {
    std::string text;
    /// The guest's copies up to this one are older than the text. See machine::Clipboard::latest_copy().
    std::uint64_t outdates = 0;
    /// Shift was held, which asks for plain text.
    bool plain = false;
};

/// The input of one view. While its person has control, each event takes its turn on the screen like
/// any call; at other times it is dropped. Its end delivers what has arrived, unless the session has
/// ended, and lets go of what is down.
class LiveInput {
public:
    /// An event, text for the clipboard, or a paste.
    using Item = std::variant<machine::live::Event, std::string, LivePaste>;

    /// `on_change` is called, on any thread, when is_full() or take_loss() may have a new answer.
    LiveInput(const Context& context, const Pass& pass, std::function<void()> on_change);

    /// Does not block.
    void add(Item item);
    /// Whether the sender should wait before it adds more.
    bool is_full() const;
    /// Whether a key or a paste has failed to reach the guest since the last call.
    bool take_loss() { return lost_.exchange(false); }

private:
    struct Waiting {
        Item item;
        TurnQueue::Ticket ticket;
        std::stop_token control_token;
        /// It is a motion with no change of buttons, which a later one can replace.
        bool motion = false;
    };

    void run(const std::stop_token& stop);
    bool deliver_in_turn(const Waiting& waiting);
    void deliver(const machine::live::Event& event, const Budget& budget);
    void deliver(const std::string& text, const Budget& budget);
    void deliver(const LivePaste& paste, const Budget& budget);
    void note_loss(const Item& item);
    void let_go();
    /// False unless the work was done.
    bool in_turn(const TurnQueue::Ticket& ticket, const Budget& budget,
                 const std::function<void(const Budget&)>& work);

    const Context& context_;
    const Pass& pass_;
    const std::function<void()> on_change_;
    std::atomic<bool> lost_ = false;
    // Only for the thread that delivers.
    bool ctrl_is_down_ = false;
    /// A shortcut that copies has gone in since the last paste.
    bool may_copy_ = false;

    mutable std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<Waiting> queue_;
    std::size_t queued_text_ = 0;
    std::optional<std::set<machine::Button>> buttons_;
    std::jthread thread_;
};

}  // namespace screenhost::screens
