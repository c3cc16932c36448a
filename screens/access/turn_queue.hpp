#pragma once

#include <memory>
#include <set>

#include "common/budget.hpp"

namespace screenhost::screens {

/// Gives input calls their turns, one at a time, in the order in which they joined.
class TurnQueue {
    struct Line {
        std::mutex mutex;
        std::condition_variable_any moved;
        std::set<std::uint64_t> waiting;
        std::uint64_t issued = 0;
    };

public:
    /// A place in the line. Dropping it ends the turn, or gives the place up.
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

        /// Returns false if the budget ended before everyone ahead had gone.
        bool await_turn(const Budget& budget) const {
            std::unique_lock lock(line_->mutex);
            return budget.wait(line_->moved, lock, [&] { return *line_->waiting.begin() == number_; });
        }

        /// How many places are in front of this one.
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

    /// Counts the call that has the turn too.
    std::size_t length() const {
        const std::scoped_lock lock(line_->mutex);
        return line_->waiting.size();
    }

private:
    std::shared_ptr<Line> line_ = std::make_shared<Line>();
};

}  // namespace screenhost::screens
