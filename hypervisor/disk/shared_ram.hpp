#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "hypervisor/disk/memory_file.hpp"
#include "hypervisor/keyed_mutex.hpp"

namespace screenhost::hypervisor {

/// Keeps the saved RAM that VMs map copy-on-write.
///
/// QEMU opens even a copy-on-write file for writing, so it must not get the saved file itself. It gets a copy
/// in memory that the kernel has sealed, which not even root can change. AppArmor does not apply to such a
/// copy, and only a process that is handed the copy has a path to it.
class SharedRam {
    struct Copy;

public:
    /// Held while one VM starts. Only while a handle exists can another user reopen the copy, as QEMU must.
    class Handle {
    public:
        explicit Handle(std::shared_ptr<Copy> copy);
        Handle(const Handle&) = delete;
        ~Handle();

        const Fd& file() const;
        /// Identifies the copy, so all VMs that map it have the same tag.
        const std::string& tag() const;

    private:
        std::shared_ptr<Copy> copy_;
    };

    /// Whether a VM maps a copy of this memory, or is about to.
    bool is_in_use(const std::filesystem::path& memory, const std::set<std::string>& tags_in_use);
    /// Loads the memory unless it has a copy already.
    std::unique_ptr<Handle> open(const std::filesystem::path& memory);
    /// Frees the copies that no VM has mapped for `idle`.
    void trim(const std::set<std::string>& tags_in_use, std::chrono::seconds idle);

private:
    KeyedMutex loading_;
    std::mutex mutex_;
    /// The key is the name of the saved file.
    std::map<std::string, std::shared_ptr<Copy>> copies_;
};

}  // namespace screenhost::hypervisor
