#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/budget.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"
#include "hypervisor/disk/memory_file.hpp"
#include "hypervisor/keyed_mutex.hpp"

namespace screenhost::hypervisor {

/// Keeps the saved RAM that VMs map copy-on-write.
///
/// QEMU opens even a copy-on-write file for writing, so it must not get the saved file itself. It gets a copy
/// in memory that the kernel has sealed, which not even root can change. AppArmor does not apply to such a
/// copy, and only a process that is handed the copy has a path to it.
class SharedRam {
    struct Copy {
        explicit Copy(const MemoryFile& saved) {
            if (!file || ::fchmod(file.get(), 0600) != 0 ||
                ::ftruncate(file.get(), static_cast<off_t>(saved.ram_bytes())) != 0) {
                throw errno_error("Cannot make room for the saved memory");
            }
            saved.read_ram(
                [this](std::uint64_t offset, std::string_view bytes) { write_at(file, offset, bytes); });
            if (::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) !=
                0) {
                throw errno_error("Cannot seal the saved memory");
            }
        }

        bool is_in_use(const std::set<std::string>& tags) {
            const std::scoped_lock lock(mutex);
            return handles > 0 || tags.contains(tag);
        }

        const Fd file{::memfd_create("screenhost-ram", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
        const std::string tag = random_text(12);
        std::mutex mutex;
        int handles = 0;
        std::atomic<Budget::Steady::time_point> used_at = Budget::Steady::now();
    };

public:
    /// Held while a VM starts. While any handle exists, other users may reopen the copy, which QEMU needs.
    class Handle {
    public:
        explicit Handle(std::shared_ptr<Copy> copy) : copy_(std::move(copy)) {
            const std::scoped_lock lock(copy_->mutex);
            ++copy_->handles;
            ::fchmod(copy_->file.get(), 0666);
        }

        Handle(const Handle&) = delete;

        ~Handle() {
            const std::scoped_lock lock(copy_->mutex);
            copy_->used_at = Budget::Steady::now();
            if (--copy_->handles == 0) {
                ::fchmod(copy_->file.get(), 0600);
            }
        }

        const Fd& file() const { return copy_->file; }
        /// Identifies the copy, so all VMs that map it have the same tag.
        const std::string& tag() const { return copy_->tag; }

    private:
        std::shared_ptr<Copy> copy_;
    };

    /// Whether a VM maps a copy of this memory, or is about to.
    bool is_in_use(const std::filesystem::path& memory, const std::set<std::string>& tags_in_use) {
        const KeyedMutex::Lock once_loaded(loading_, memory.filename());
        const std::scoped_lock lock(mutex_);
        const auto copy = copies_.find(memory.filename());
        return copy != copies_.end() && copy->second->is_in_use(tags_in_use);
    }

    /// Returns a handle to the sealed copy of this memory file, and loads the copy first if there is none.
    std::unique_ptr<Handle> open(const std::filesystem::path& memory) {
        const std::string name = memory.filename();
        const KeyedMutex::Lock loading(loading_, name);
        std::unique_lock lock(mutex_);
        if (!copies_.contains(name)) {
            lock.unlock();
            auto copy = std::make_shared<Copy>(MemoryFile(memory));
            lock.lock();
            copies_[name] = std::move(copy);
        }
        return std::make_unique<Handle>(copies_[name]);
    }

    /// Frees the copies that no VM has mapped for `idle`.
    void trim(const std::set<std::string>& tags_in_use, std::chrono::seconds idle) {
        // Declared before the lock, so that the slow freeing of copies happens after it is released.
        std::vector<std::shared_ptr<Copy>> unused;
        const auto now = Budget::Steady::now();
        const std::scoped_lock lock(mutex_);
        std::erase_if(copies_, [&](const auto& entry) {
            Copy& copy = *entry.second;
            if (copy.is_in_use(tags_in_use)) {
                copy.used_at = now;
                return false;
            }
            return now - copy.used_at.load() >= idle && unused.emplace_back(entry.second);
        });
    }

private:
    KeyedMutex loading_;
    std::mutex mutex_;
    /// Indexed by the name of the saved memory file.
    std::map<std::string, std::shared_ptr<Copy>> copies_;
};

}  // namespace screenhost::hypervisor
