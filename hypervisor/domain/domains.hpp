#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hypervisor/disk/disk_guard.hpp"
#include "hypervisor/disk/shared_ram.hpp"
#include "hypervisor/domain/watcher.hpp"
#include "hypervisor/network/networks.hpp"

namespace screenhost::hypervisor {

enum class DomainEvent {
    Rebooted,
    PoweredOff,
    Crashed,
    /// libvirt was away, and keeps no record of reboots.
    MayHaveRebooted,
};

/// How a VM that does not boot gets its memory.
struct Incoming {
    /// Null if all of the RAM is in the stream.
    const SharedRam::Loan* shared = nullptr;
    /// Sends the migration stream to the VM, which stays paused. If this throws, the VM ends with no event.
    std::function<void()> load;
};

/// This server's VMs, each with its network and sockets. Calls for one screen take turns, and never
/// wait for those of another.
///
/// A domain stays defined until its end has been reported and cleaned up after. So libvirt itself
/// remembers what is left to do, whether it or the server was away when the VM ended.
class Domains {
public:
    using Listener = std::function<void(const std::string& id, DomainEvent event)>;

    /// Leaves running VMs as they are, and removes what is left of any others.
    Domains(Instance instance, Accelerator accelerator, Policy policy, const Disks& disks, Listener listener);
    /// Likewise.
    ~Domains();

    /// Does nothing to a VM that runs.
    void start(const std::string& id, const Shape& shape, const Incoming& incoming = {});
    /// The same, but libvirt ends the VM when this process ends, even if that is killed.
    void start_temporary(const std::string& id, const Shape& shape);
    /// Pulls the plug, with no event.
    void stop(const std::string& id);
    /// The same, but keeps its network for the start that is about to follow.
    void stop_to_restart(const std::string& id);
    bool is_running(const std::string& id) const;
    std::vector<std::string> running() const;
    /// In bytes, both ways.
    std::int64_t disk_traffic(const std::string& id) const;
    /// For a screen whose disk is about to go: removes what libvirt keeps of it. Its log stays, unless this
    /// user may remove it.
    void forget(const std::string& id) const;

private:
    enum class Lifetime { OutlivesServer, EndsWithServer };

    void start(const std::string& id, const Shape& shape, const Incoming& incoming, Lifetime lifetime);
    void launch(const std::string& id, const Shape& shape, const Incoming& incoming, Lifetime lifetime);
    void tear_down(const std::string& id, bool keep_network = false);
    /// False if the firmware has to stay with libvirt for now.
    bool recall_firmware(const std::string& id) const;
    void remove_leftovers();
    bool catch_up(News& news);
    bool attend_to(const std::string& id);

    Instance instance_;
    Accelerator accelerator_;
    Policy policy_;
    const Disks& disks_;
    Listener listener_;
    KeyedMutex turns_;
    Networks networks_;
    std::mutex tethers_mutex_;
    /// For each temporary VM, the connection to libvirt with which it ends.
    std::map<std::string, std::shared_ptr<void>> tethers_;
    /// Screens whose pause has been logged. Only for the watcher's thread.
    std::set<std::string> out_of_space_;
    DiskGuard disk_guard_{instance_, policy_, disks_};
    std::optional<Watcher> watcher_;
};

}  // namespace screenhost::hypervisor
