#include "screens/access/turn_queue.hpp"

namespace screenhost::screens {

TurnQueue::Ticket TurnQueue::join() {
    const std::scoped_lock lock(line_->mutex);
    line_->waiting.insert(++line_->issued);
    return {line_, line_->issued};
}

std::size_t TurnQueue::length() const {
    const std::scoped_lock lock(line_->mutex);
    return line_->waiting.size();
}

TurnQueue::Ticket::~Ticket() {
    if (line_) {
        const std::scoped_lock lock(line_->mutex);
        line_->waiting.erase(number_);
        line_->moved.notify_all();
    }
}

std::size_t TurnQueue::Ticket::ahead() const {
    const std::scoped_lock lock(line_->mutex);
    return std::distance(line_->waiting.begin(), line_->waiting.find(number_));
}

bool TurnQueue::Ticket::await_turn(const Budget& budget) const {
    std::unique_lock lock(line_->mutex);
    return budget.wait(line_->moved, lock, [&] { return *line_->waiting.begin() == number_; });
}

}  // namespace screenhost::screens
