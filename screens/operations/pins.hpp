#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace screenhost::screens {

/// Keeps files from being removed while an operation makes use of them. The id is that of a save, or that of
/// a screen for its disk and first save. Work on one id never delays work on another id.
class Pins {
public:
    /// A pin lasts until its last copy is dropped.
    using Pin = std::shared_ptr<const void>;

    /// Pins the files for use, beside other users. Returns null at once if the files are being removed.
    [[nodiscard]] Pin share(const std::string& id) {
        std::unique_lock lock(mutex_);
        if (exclusive_.contains(id)) {
            return nullptr;
        }
        const auto entry = shared_.insert(id);
        lock.unlock();
        return {this, [entry](Pins* pins) { pins->release(pins->shared_, entry); }};
    }

    /// Turns new users away, and waits until the present users, and any other exclusive pin, have gone.
    [[nodiscard]] Pin exclusive(const std::string& id) {
        std::unique_lock lock(mutex_);
        released_.wait(lock, [&] { return !exclusive_.contains(id); });
        const auto entry = exclusive_.insert(id);
        released_.wait(lock, [&] { return !shared_.contains(id); });
        lock.unlock();
        return {this, [entry](Pins* pins) { pins->release(pins->exclusive_, entry); }};
    }

private:
    using Ids = std::multiset<std::string>;

    void release(Ids& ids, Ids::iterator entry) {
        const std::scoped_lock lock(mutex_);
        ids.erase(entry);
        released_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable released_;
    Ids shared_;
    Ids exclusive_;
};

}  // namespace screenhost::screens
