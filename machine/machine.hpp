#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/shape.hpp"
#include "display/mirror.hpp"
#include "machine/applications.hpp"
#include "machine/browser.hpp"
#include "machine/commands.hpp"
#include "machine/files.hpp"
#include "machine/folders.hpp"
#include "machine/input.hpp"

namespace screenhost::machine {

enum class Condition { Ok, Degraded, Down, Unknown };

constexpr auto names_of(Condition /*tag*/) {
    return make_names("ok", "degraded", "down", "unknown");
}

struct Health {
    Condition display = Condition::Unknown;
    Condition input = Condition::Unknown;
    Condition exec = Condition::Unknown;
    Condition viewer = Condition::Unknown;
};

/// What the helper program in the guest last reported about the desktop.
struct DesktopFacts {
    /// Empty while the guest's helper is not answering.
    std::optional<Size> size;
    /// Within one boot, this number changes whenever the desktop's session restarts. Zero means unknown.
    std::uint32_t session = 0;
};

using Progress = std::function<void(const std::string& step)>;

/// The connections to one running VM. They reconnect by themselves, and closing them leaves the VM running.
class Machine {
public:
    virtual ~Machine() = default;

    /// Waits until the desktop is painted and takes input and commands. Returns the guest's boot id.
    virtual std::string await_desktop(const Progress& progress, const Budget& budget) = 0;
    /// Gives the guest this screen's hostname, machine-id and network address, fresh entropy and the time.
    /// Returns a warning if the guest's own configuration prevented any of these.
    virtual std::optional<std::string> take_identity(bool from_memory, const Budget& budget) = 0;
    // health() and desktop_facts() do not wait on the guest.
    virtual Health health() = 0;
    virtual DesktopFacts desktop_facts() = 0;

    /// Returns the desktop as it is at some moment during this call. Any thread may call.
    virtual display::FramePtr capture(const Budget& budget) = 0;
    /// Speeds up captures for the next minute, at the cost of one frame's memory. Does not block.
    virtual void expect_captures() = 0;
    /// True if QEMU has reported no change since `captured`. False does not prove a change. Does not block.
    virtual bool seems_still(const display::FramePtr& captured) = 0;
    /// Returns a live copy of the display, kept up to date while anyone holds it. Its listeners are also
    /// called when the pointer moves or changes shape. Does not block. The Machine must outlive it.
    virtual std::shared_ptr<display::Mirror> watch() = 0;
    virtual Input& input() = 0;
    virtual Clipboard& clipboard() = 0;
    virtual Applications& applications() = 0;
    virtual Browser& browser() = 0;
    virtual Commands& commands() = 0;
    virtual Files& files() = 0;
    virtual Folders& folders() = 0;
    /// Connects to a TCP port on the guest's loopback address. Throws PORT_UNREACHABLE if nothing listens.
    virtual std::unique_ptr<Channel> connect(std::uint16_t port, const Budget& budget) = 0;

    /// Makes the guest write its cached data to its disk.
    virtual void flush_disk(const Budget& budget) = 0;
    /// Asks the guest to shut down, and returns without waiting.
    virtual void request_shutdown(const Budget& budget) = 0;
};

/// Changes in a guest's power state that the server did not request.
enum class GuestEvent {
    Rebooted,
    /// The server missed libvirt's events for a while, and must ask the guest whether it has rebooted.
    MayHaveRebooted,
    PoweredOff,
    Crashed,
    /// The VM has crashed because of a fault in QEMU.
    QemuAborted,
    /// KVM could not run the guest's code. The VM is off.
    KvmFailed,
};

struct HostStatus {
    /// Each boot of the host has a different id.
    std::string boot_id;
    Accelerator accelerator = Accelerator::Emulation;
    std::int64_t free_memory_mb = 0;
    std::int64_t free_disk_mb = 0;
};

struct SaveFacts {
    bool with_memory = false;
    /// The disk space that the saved state takes, not counting its base image.
    std::int64_t bytes = 0;
};

/// Whether more VMs are likely to start from the same saved memory, as with a template or a snapshot. If so,
/// it is loaded into RAM that they all share, which costs as much as one more VM. Unlikely still uses a
/// shared copy that is already in use.
enum class Reuse { Likely, Unlikely };

struct Start {
    bool from_memory = false;
    /// If the VM had saved memory but had to boot instead, the reason.
    std::optional<std::string> obstacle;
};

/// Manages this server's VMs and disks (by screen id) and saves. All VM access is through Host and Machine.
///
/// A save is an immutable copy of a disk, perhaps with the VM's memory. Saves and disks share files, but each
/// can be removed on its own. Every call can be repeated, and is atomic even if the server is killed.
class Host {
public:
    using Listener = std::function<void(const std::string& id, GuestEvent event)>;

    virtual ~Host() = default;

    /// The listener must not block. Once listen() returns, the previous listener is no longer called.
    virtual void listen(Listener listener) = 0;

    virtual std::vector<std::string> image_names() = 0;
    /// Returns the default virtual hardware for the image. Throws INVALID_ARGUMENT for an unknown image.
    virtual Shape shape_for(const std::string& image) = 0;
    /// Throws INVALID_ARGUMENT unless the image exists and fits in the disk.
    virtual void check_image(const std::string& image, const Resources& resources) = 0;
    /// Validates and normalizes a network allow-list entry. Throws INVALID_ARGUMENT if it cannot be enforced.
    virtual std::string check_allowed(const std::string& entry) = 0;
    virtual HostStatus status() = 0;
    /// Throws SCREEN_UNAVAILABLE while the host can start no VM, as when it has lost KVM.
    virtual void require_accelerator() = 0;
    /// Throws NO_CAPACITY unless there is room for `wanted` beside the VMs that run or are starting.
    virtual void admit(const Demand& wanted, const std::vector<Demand>& admitted) = 0;

    // A "save" is a stored disk state. The next five calls create one named `save`, unless it already exists.
    virtual void save_image(const std::string& save, const std::string& image,
                            const Resources& resources) = 0;
    virtual void copy_save(const std::string& from, const std::string& save) = 0;
    /// Saves the disk, plus the memory if the VM is running or has saved memory. A running VM keeps running.
    virtual void save_screen(const std::string& id, const std::string& save, const Shape& shape,
                             const Budget& budget) = 0;
    /// copy_saved_disk() and save_disk() save only the disk, without the VM's memory.
    virtual void copy_saved_disk(const std::string& from, const std::string& save) = 0;
    virtual void save_disk(const std::string& id, const std::string& save, const Budget& budget) = 0;
    virtual std::optional<SaveFacts> find_save(const std::string& save) = 0;
    virtual void remove_save(const std::string& save) = 0;
    /// Names the save that caches the image's just-booted state. Empty if the image is unknown or gets none.
    virtual std::optional<std::string> boot_save(const std::string& image, const Shape& shape) = 0;
    /// Removes outdated boot saves (cached just-booted states), and frees shared RAM that no VM is using.
    virtual void tidy() = 0;

    /// Replaces a powered-off VM's disk with a copy of `save`. Any saved memory is stored beside the disk for
    /// power_on(). If `save` is an unmodified image, its cached just-booted state is used if there is one.
    virtual void create_disk(const std::string& id, const std::string& save, const Shape& shape) = 0;
    virtual void remove_disk(const std::string& id) = 0;
    virtual std::vector<std::string> disks() = 0;
    /// Stops the guest, and saves its memory beside its disk. If this fails, the guest keeps running.
    virtual void pause(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Whether the VM has saved memory stored beside its disk, for its next start.
    virtual bool has_memory(const std::string& id) = 0;
    virtual void drop_memory(const std::string& id) = 0;

    /// Starts the VM, or returns nothing if it was already on. If the VM has saved memory, that is loaded and
    /// then deleted, and the guest stays frozen until let_run().
    virtual std::optional<Start> power_on(const std::string& id, const Shape& shape, Reuse reuse,
                                          const Budget& budget) = 0;
    /// Starts a paused VM from its saved memory. That is the only copy, so it is kept until let_run() is
    /// about to run the guest. If the memory does not load, the call throws and the VM is off.
    virtual void resume(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Boots a VM that belongs to no screen. The VM ends when this process does, even by a crash.
    virtual void boot_temporary(const std::string& id, const Shape& shape) = 0;
    virtual void let_run(const std::string& id, const Budget& budget) = 0;
    /// Counts the bytes that the guest has read from and written to its disk since it was powered on.
    virtual std::int64_t disk_traffic(const std::string& id) = 0;
    /// Cuts the VM's power, without reporting a GuestEvent. Does nothing to a VM that is off.
    virtual void power_off(const std::string& id) = 0;
    /// A quicker power_off() for a restart. The caller must call power_on() or power_off() next.
    virtual void power_off_briefly(const std::string& id) = 0;
    virtual std::vector<std::string> powered() = 0;

    virtual std::shared_ptr<Machine> connect(const std::string& id, Platform platform) = 0;
};

}  // namespace screenhost::machine
