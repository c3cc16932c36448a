#pragma once

#include <memory>
#include <set>

#include "common/budget.hpp"

namespace screenhost::screens {

/// A first-come, first-served queue. Only the ticket at the front has the turn, such as to send input.
class TurnQueue {
    struct Line {
        std::mutex mutex;
        std::condition_variable_any moved;
        std::set<std::uint64_t> waiting;
        std::uint64_t issued = 0;
    };

public:
    /// A place in the queue. Destroying the ticket ends its turn, or gives up its place.
    class Ticket {
    public:
        Ticket(Ticket&&) = default;
        ~Ticket() {
            if (line_) {
                const std::scoped_lock lock(line_->mutex);
                line_->waiting.erase(number_);
                line_->moved.notify_all();
            }
        }

        /// Waits until this ticket is at the front. Returns false if the budget ends first.
        bool await_turn(const Budget& budget) const {
            std::unique_lock lock(line_->mutex);
            return budget.wait(line_->moved, lock, [&] { return *line_->waiting.begin() == number_; });
        }

        std::size_t ahead() const {
            const std::scoped_lock lock(line_->mutex);
            return std::distance(line_->waiting.begin(), line_->waiting.find(number_));
        }

    private:
        friend TurnQueue;
        Ticket(std::shared_ptr<Line> line, std::uint64_t number) : line_(std::move(line)), number_(number) {}

        std::shared_ptr<Line> line_;
        std::uint64_t number_;
    };

    Ticket join() {
        const std::scoped_lock lock(line_->mutex);
        line_->waiting.insert(++line_->issued);
        return {line_, line_->issued};
    }

    /// Returns the number of tickets, including the one that has the turn.
    std::size_t length() const {
        const std::scoped_lock lock(line_->mutex);
        return line_->waiting.size();
    }

private:
    std::shared_ptr<Line> line_ = std::make_shared<Line>();
};

}  // namespace screenhost::screens
