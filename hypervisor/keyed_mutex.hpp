#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

namespace screenhost::hypervisor {

/// A set of mutexes identified by strings. Locks on different strings never block each other.
class KeyedMutex {
public:
    class Lock {
    public:
        Lock(KeyedMutex& owner, std::string key) : owner_(owner), key_(std::move(key)) {
            std::unique_lock lock(owner_.mutex_);
            owner_.released_.wait(lock, [this] { return owner_.held_.insert(key_).second; });
        }
        Lock(KeyedMutex& owner, std::string key, std::try_to_lock_t /*tag*/)
            : owner_(owner), key_(std::move(key)) {
            const std::scoped_lock lock(owner_.mutex_);
            owns_ = owner_.held_.insert(key_).second;
        }
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock() {
            if (owns_) {
                const std::scoped_lock lock(owner_.mutex_);
                owner_.held_.erase(key_);
                owner_.released_.notify_all();
            }
        }

        explicit operator bool() const { return owns_; }

    private:
        KeyedMutex& owner_;
        std::string key_;
        bool owns_ = true;
    };

private:
    std::mutex mutex_;
    std::condition_variable released_;
    std::set<std::string> held_;
};

}  // namespace screenhost::hypervisor
