#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace screenhost::screens {

/// Shared and exclusive locks ("pins") that keep files from being removed while in use. A pin's id names a
/// snapshot or template, or a screen for its disk and first save. Different ids never block each other.
class Pins {
public:
    /// A pin lasts until its last copy is dropped.
    using Pin = std::shared_ptr<const void>;

    /// Takes a shared pin, to use the files. Returns null at once if the files are being removed.
    [[nodiscard]] Pin share(const std::string& id) {
        std::unique_lock lock(mutex_);
        if (exclusive_.contains(id)) {
            return nullptr;
        }
        const auto entry = shared_.insert(id);
        lock.unlock();
        return {this, [entry](Pins* pins) { pins->release(pins->shared_, entry); }};
    }

    /// Takes an exclusive pin, to remove the files. Refuses new shared pins, and waits for existing pins.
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
