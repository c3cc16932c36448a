#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

namespace screenhost::guest {

/// Runs tasks in order on a thread of its own, so that a stuck task delays only the tasks queued behind it.
class Worker {
public:
    using Task = std::function<void()>;

    ~Worker() { close(); }

    void add(Task task);
    /// Drops the waiting tasks, runs `last`, and then ends the thread.
    void close(Task last = {});
    bool finished() const { return finished_; }

private:
    Task next();
    void run();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Task> tasks_;
    bool closing_ = false;
    std::atomic<bool> finished_ = false;
    std::jthread thread_{[this] { run(); }};
};

}  // namespace screenhost::guest
