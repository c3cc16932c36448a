#include "hypervisor/disk/shared_ram.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/budget.hpp"
#include "common/crypto.hpp"
#include "common/error.hpp"

namespace screenhost::hypervisor {

struct SharedRam::Copy {
    explicit Copy(const MemoryFile& saved) {
        if (!file || ::fchmod(file.get(), 0600) != 0 ||
            ::ftruncate(file.get(), static_cast<off_t>(saved.ram_bytes())) != 0) {
            throw errno_error("Cannot make room for the saved memory");
        }
        saved.read_ram(
            [this](std::uint64_t offset, std::string_view bytes) { write_at(file, offset, bytes); });
        if (::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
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

SharedRam::Handle::Handle(std::shared_ptr<Copy> copy) : copy_(std::move(copy)) {
    const std::scoped_lock lock(copy_->mutex);
    ++copy_->handles;
    ::fchmod(copy_->file.get(), 0666);
}

SharedRam::Handle::~Handle() {
    const std::scoped_lock lock(copy_->mutex);
    copy_->used_at = Budget::Steady::now();
    if (--copy_->handles == 0) {
        ::fchmod(copy_->file.get(), 0600);
    }
}

const Fd& SharedRam::Handle::file() const {
    return copy_->file;
}

const std::string& SharedRam::Handle::tag() const {
    return copy_->tag;
}

bool SharedRam::is_in_use(const std::filesystem::path& memory, const std::set<std::string>& tags_in_use) {
    const KeyedMutex::Lock once_loaded(loading_, memory.filename());
    const std::scoped_lock lock(mutex_);
    const auto copy = copies_.find(memory.filename());
    return copy != copies_.end() && copy->second->is_in_use(tags_in_use);
}

std::unique_ptr<SharedRam::Handle> SharedRam::open(const std::filesystem::path& memory) {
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

void SharedRam::trim(const std::set<std::string>& tags_in_use, std::chrono::seconds idle) {
    // Freeing a copy takes a while, so `unused` comes first and is destroyed after the lock is released.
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

}  // namespace screenhost::hypervisor
