#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "hypervisor/disk/memory_file.hpp"
#include "hypervisor/keyed_mutex.hpp"

namespace screenhost::hypervisor {

/// Saved RAM that VMs map copy-on-write.
///
/// QEMU opens such a file for writing even so, which rules out the saved file itself. It gets a copy in
/// memory that the kernel has sealed: nobody can change that, not even root. AppArmor has no say over such
/// a file, and only a process that is handed it has a name for it.
class SharedRam {
    struct Copy;

public:
    /// For the start of one VM. Only while there is a loan can another user open the copy anew, as QEMU must.
    class Loan {
    public:
        explicit Loan(std::shared_ptr<Copy> copy);
        Loan(const Loan&) = delete;
        ~Loan();

        const Fd& file() const;
        /// The same for all VMs that map this copy.
        const std::string& tag() const;

    private:
        std::shared_ptr<Copy> copy_;
    };

    /// Whether a VM maps it, or is about to.
    bool is_in_use(const std::filesystem::path& memory, const std::set<std::string>& tags_in_use);
    /// Makes the copy if there is none.
    std::unique_ptr<Loan> lend(const std::filesystem::path& memory);
    /// Lets go of the copies that no VM maps, and that have been out of use for this long.
    void trim(const std::set<std::string>& tags_in_use, std::chrono::seconds idle);

private:
    KeyedMutex loading_;
    std::mutex mutex_;
    /// By the name of the saved file.
    std::map<std::string, std::shared_ptr<Copy>> copies_;
};

}  // namespace screenhost::hypervisor
