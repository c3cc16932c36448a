#include "guest/core/task.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace screenhost::guest {
namespace {

class SpareThreads {
public:
    void run(std::packaged_task<void()> work) {
        const std::lock_guard lock(mutex_);
        if (waiting_.size() >= idle_) {
            std::thread([this] { serve(); }).detach();
            ++idle_;
        }
        waiting_.push_back(std::move(work));
        has_work_.notify_one();
    }

private:
    void serve() {
        constexpr std::size_t most_idle = 8;
        std::unique_lock lock(mutex_);
        for (;;) {
            has_work_.wait(lock, [this] { return !waiting_.empty(); });
            --idle_;
            {
                std::packaged_task<void()> work = std::move(waiting_.front());
                waiting_.pop_front();
                lock.unlock();
                work();
            }
            lock.lock();
            if (idle_ >= most_idle) {
                return;
            }
            ++idle_;
        }
    }

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<std::packaged_task<void()>> waiting_;
    std::size_t idle_ = 0;
};

}  // namespace

Task::Task(std::function<void()> work) {
    // This is never destroyed, since its threads last as long as the process.
    static auto* const threads = new SpareThreads;
    std::packaged_task<void()> task(std::move(work));
    std::future<void> ended = task.get_future();
    threads->run(std::move(task));
    ended_ = std::move(ended);
}

}  // namespace screenhost::guest
