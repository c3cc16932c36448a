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
        ~Ticket();

        /// Returns false if the budget ended before everyone ahead had gone.
        bool await_turn(const Budget& budget) const;
        /// How many places are in front of this one.
        std::size_t ahead() const;

    private:
        friend TurnQueue;
        Ticket(std::shared_ptr<Line> line, std::uint64_t number) : line_(std::move(line)), number_(number) {}

        std::shared_ptr<Line> line_;
        std::uint64_t number_;
    };

    Ticket join();
    /// Counts the call that has the turn too.
    std::size_t length() const;

private:
    std::shared_ptr<Line> line_ = std::make_shared<Line>();
};

}  // namespace screenhost::screens
