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

/// What the helper on a guest's desktop last reported.
struct DesktopFacts {
    /// The size is missing while the helper does not answer.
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
    /// Gives the guest this screen's hostname, machine-id and address, fresh randomness and the time. Returns
    /// a warning if the guest's own set-up has refused any of these.
    virtual std::optional<std::string> take_identity(bool from_memory, const Budget& budget) = 0;
    // health() and desktop_facts() do not wait on the guest.
    virtual Health health() = 0;
    virtual DesktopFacts desktop_facts() = 0;

    /// Returns the desktop as it is at some moment during this call. Any thread may call.
    virtual display::FramePtr capture(const Budget& budget) = 0;
    /// Speeds up the next minute's captures, at the cost of one frame's memory. Does not block.
    virtual void expect_captures() = 0;
    /// Returns true if QEMU has reported no change since `captured`. False proves nothing. Does not block.
    virtual bool seems_still(const display::FramePtr& captured) = 0;
    /// Returns a mirror that follows the display for as long as anyone holds it. The mirror also wakes when
    /// the pointer moves or changes shape. Does not block. The machine must outlive the mirror.
    virtual std::shared_ptr<display::Mirror> watch() = 0;
    virtual Input& input() = 0;
    virtual Clipboard& clipboard() = 0;
    virtual Applications& applications() = 0;
    virtual Browser& browser() = 0;
    virtual Commands& commands() = 0;
    virtual Files& files() = 0;

    /// Makes the guest write its cached data to its disk.
    virtual void flush_disk(const Budget& budget) = 0;
    /// Asks the guest to shut down, and returns without waiting.
    virtual void request_shutdown(const Budget& budget) = 0;
};

/// What a guest can do on its own.
enum class GuestEvent {
    Rebooted,
    /// Events were missed for a while, so the guest has to be asked.
    MayHaveRebooted,
    PoweredOff,
    Crashed,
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
    /// The save takes this much disk space on top of its image.
    std::int64_t bytes = 0;
};

/// Whether more VMs are likely to start from the same saved memory, as from a template or a snapshot. If so,
/// the VMs share the memory, which takes as much room again as the first VM. Memory that is already shared
/// stays shared.
enum class Reuse { Likely, Unlikely };

/// How a VM was powered on.
struct Start {
    bool from_memory = false;
    /// Why the VM booted although saved memory was waiting for it.
    std::optional<std::string> obstacle;
};

/// This server's saves, and its VMs and disks by screen id. Host and Machine are the boundary to the VM.
///
/// A save is a disk that no longer changes, perhaps with memory. Saves and disks share files, but each can be
/// removed without harming another. Every call can be repeated, and a kill leaves its work whole or absent.
class Host {
public:
    using Listener = std::function<void(const std::string& id, GuestEvent event)>;

    virtual ~Host() = default;

    /// The listener must not block. Once listen() returns, the previous listener is no longer called.
    virtual void listen(Listener listener) = 0;

    virtual std::vector<std::string> image_names() = 0;
    /// Returns the default shape of the image's screens. Throws INVALID_ARGUMENT for an unknown image.
    virtual Shape shape_for(const std::string& image) = 0;
    /// Throws INVALID_ARGUMENT unless the image exists and fits in the disk.
    virtual void check_image(const std::string& image, const Resources& resources) = 0;
    /// Returns an allow-list entry in its stored form. Throws INVALID_ARGUMENT if it cannot be enforced.
    virtual std::string check_allowed(const std::string& entry) = 0;
    virtual HostStatus status() = 0;
    /// Throws SCREEN_UNAVAILABLE while the host can start no VM, as when it has lost KVM.
    virtual void require_accelerator() = 0;
    /// Throws NO_CAPACITY unless there is room for `wanted` beside the VMs that run or are starting.
    virtual void admit(const Resources& wanted, const std::vector<Resources>& admitted) = 0;

    // The five calls that make a save do nothing if the save already exists.
    virtual void save_image(const std::string& save, const std::string& image,
                            const Resources& resources) = 0;
    virtual void copy_save(const std::string& from, const std::string& save) = 0;
    /// Includes the memory if the VM runs or has saved memory waiting. A running VM keeps running.
    virtual void save_screen(const std::string& id, const std::string& save, const Shape& shape,
                             const Budget& budget) = 0;
    /// copy_saved_disk() and save_disk() make a save without memory.
    virtual void copy_saved_disk(const std::string& from, const std::string& save) = 0;
    virtual void save_disk(const std::string& id, const std::string& save, const Budget& budget) = 0;
    virtual std::optional<SaveFacts> find_save(const std::string& save) = 0;
    virtual void remove_save(const std::string& save) = 0;
    /// Names the save of this image just after its boot, unless the image is unknown or gets no such save.
    virtual std::optional<std::string> boot_save(const std::string& image, const Shape& shape) = 0;
    /// Drops boot saves that are out of date, and frees memory that is kept for saves which nobody uses.
    virtual void tidy() = 0;

    /// Replaces the disk of a VM that is off, and leaves the save's memory waiting beside the disk. For a
    /// save of a bare image, the image's boot save is used if it exists.
    virtual void create_disk(const std::string& id, const std::string& save, const Shape& shape) = 0;
    virtual void remove_disk(const std::string& id) = 0;
    virtual std::vector<std::string> disks() = 0;
    /// Stops the guest, and leaves its memory waiting beside its disk. After a failure, the guest runs on.
    virtual void pause(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Returns whether saved memory waits beside the VM's disk.
    virtual bool has_memory(const std::string& id) = 0;
    virtual void drop_memory(const std::string& id) = 0;

    /// Starts the VM, and returns nothing if it was already on. Waiting memory is loaded and used up, and the
    /// guest then stands still until let_run().
    virtual std::optional<Start> power_on(const std::string& id, const Shape& shape, Reuse reuse,
                                          const Budget& budget) = 0;
    /// Starts the VM from waiting memory that has no other copy, and so is kept until let_run() is about to
    /// run the guest. If the memory does not load, the call throws and the VM is off.
    virtual void resume(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Boots a VM that belongs to no screen. The VM ends when this process does, even by a crash.
    virtual void boot_temporary(const std::string& id, const Shape& shape) = 0;
    virtual void let_run(const std::string& id, const Budget& budget) = 0;
    /// Counts the bytes that the guest has read from and written to its disk since it was powered on.
    virtual std::int64_t disk_traffic(const std::string& id) = 0;
    /// Pulls the plug, with no GuestEvent. Does nothing to a VM that is off.
    virtual void power_off(const std::string& id) = 0;
    /// A quicker power_off(), for a VM that power_on() or power_off() will be called on next.
    virtual void power_off_briefly(const std::string& id) = 0;
    virtual std::vector<std::string> powered() = 0;

    virtual std::shared_ptr<Machine> connect(const std::string& id, Platform platform) = 0;
};

}  // namespace screenhost::machine
