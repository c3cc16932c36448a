#pragma once

#include <deque>
#include <thread>

#include "screens/gate.hpp"

namespace screenhost::screens {

/// The input of one view. While its person has control, each event takes its turn on the screen like
/// any call; at other times it is dropped. Its end delivers what has arrived, and lets go of what is down.
class LiveInput {
public:
    /// An event, or text for the clipboard.
    using Item = std::variant<machine::live::Event, std::string>;

    /// `on_room` is called, on another thread, when is_full() may have become false.
    LiveInput(const Context& context, const Pass& pass, std::function<void()> on_room);

    /// Does not block.
    void add(Item item);
    /// Whether the sender should wait before it adds more.
    bool is_full() const;

private:
    struct Waiting {
        Item item;
        TurnQueue::Ticket ticket;
        std::stop_token tenure;
        /// It is a motion with no change of buttons, which a later one can replace.
        bool motion = false;
    };

    void run(const std::stop_token& stop);
    void deliver(const Item& item, const Budget& budget);
    void let_go();
    void in_turn(const TurnQueue::Ticket& ticket, const Budget& budget,
                 const std::function<void(const Budget&)>& work);

    const Context& context_;
    const Pass& pass_;
    const std::function<void()> on_room_;
    mutable std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<Waiting> queue_;
    std::size_t queued_text_ = 0;
    std::optional<std::set<machine::Button>> buttons_;
    std::jthread thread_;
};

}  // namespace screenhost::screens
