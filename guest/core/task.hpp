#pragma once

#include <functional>
#include <future>

namespace screenhost::guest {

/// Runs work on a thread of its own, as std::jthread does, but on a spare thread if there is one. Starting
/// and ending two threads would be much of a short connection's time.
class Task {
public:
    Task() = default;
    /// `work` must not throw.
    explicit Task(std::function<void()> work);
    Task(Task&&) = default;
    /// Only a task that has no work may be assigned to.
    Task& operator=(Task&&) = default;
    ~Task() { join(); }

    void join() const {
        if (ended_.valid()) {
            ended_.wait();
        }
    }

private:
    std::future<void> ended_;
};

}  // namespace screenhost::guest
