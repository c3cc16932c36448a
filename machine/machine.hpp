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

/// What the helper on a guest's desktop has reported last.
struct DesktopFacts {
    /// Nothing while it does not answer.
    std::optional<Size> size;
    /// Within one boot, it changes when the desktop's session starts again. Zero if unknown.
    std::uint32_t session = 0;
};

using Progress = std::function<void(const std::string& step)>;

/// The connections to one running VM. They mend themselves; dropping them leaves the VM running.
class Machine {
public:
    virtual ~Machine() = default;

    /// Returns once the desktop is painted and takes input and commands, with a text that differs
    /// for each boot of the guest.
    virtual std::string await_desktop(const Progress& progress, const Budget& budget) = 0;
    /// Gives the guest this screen's hostname, machine-id and address, fresh randomness and the time. Returns
    /// what the guest's own set-up has kept it from taking, if anything.
    virtual std::optional<std::string> take_identity(bool from_memory, const Budget& budget) = 0;
    // These two do not wait on the guest.
    virtual Health health() = 0;
    virtual DesktopFacts desktop_facts() = 0;

    /// The desktop as it is at some moment during this call. For any thread.
    virtual display::FramePtr capture(const Budget& budget) = 0;
    /// Makes the captures of the next minute quicker, for the memory of a frame. Does not block.
    virtual void expect_captures() = 0;
    /// True if no change has been heard of since that capture. False is no proof of one. Does not block.
    virtual bool seems_still(const display::FramePtr& captured) = 0;
    /// A mirror that follows the display for as long as anyone holds it, and wakes when the pointer moves
    /// or changes shape. It does not block, and the machine must outlive the result.
    virtual std::shared_ptr<display::Mirror> watch() = 0;
    virtual Input& input() = 0;
    virtual Clipboard& clipboard() = 0;
    virtual Applications& applications() = 0;
    virtual Browser& browser() = 0;
    virtual Commands& commands() = 0;
    virtual Files& files() = 0;

    /// Has the guest write to its disk what it holds in memory.
    virtual void flush_disk(const Budget& budget) = 0;
    /// Asks the guest to shut down, and does not wait for that.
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
    /// It differs for each boot of the host.
    std::string boot_id;
    Accelerator accelerator = Accelerator::Emulation;
    std::int64_t free_memory_mb = 0;
    std::int64_t free_disk_mb = 0;
};

struct SaveFacts {
    bool with_memory = false;
    /// Beyond the image.
    std::int64_t bytes = 0;
};

/// Whether more VMs are to be expected from the same memory, as from a template or a snapshot. It is then
/// shared, which takes as much room again as the first VM. Memory that is shared already always is.
enum class Reuse { Likely, Unlikely };

/// How a VM was powered on.
struct Start {
    bool from_memory = false;
    /// Why it boots although it had memory waiting.
    std::optional<std::string> obstacle;
};

/// The VMs and disks of this server, by screen id, and its saves. With Machine, it is the boundary to the VM.
///
/// A save is a disk that no longer changes, perhaps with memory. Saves and disks share their files, and none
/// needs another to be kept. Each step is whole or absent whenever the server is killed, and can be repeated.
class Host {
public:
    using Listener = std::function<void(const std::string& id, GuestEvent event)>;

    virtual ~Host() = default;

    /// The listener must not block. Once this returns, the earlier one is no longer called.
    virtual void listen(Listener listener) = 0;

    virtual std::vector<std::string> image_names() = 0;
    /// What a screen from this image has unless it asks for more. Throws INVALID_ARGUMENT if there is none.
    virtual Shape shape_for(const std::string& image) = 0;
    /// Throws INVALID_ARGUMENT unless the image exists and fits in the disk.
    virtual void check_image(const std::string& image, const Resources& resources) = 0;
    /// An entry of an allow-list as it is to be stored. Throws INVALID_ARGUMENT unless it can be enforced.
    virtual std::string check_allowed(const std::string& entry) = 0;
    virtual HostStatus status() = 0;
    /// Throws SCREEN_UNAVAILABLE while the host can start no VM, as when it has lost KVM.
    virtual void require_accelerator() = 0;
    /// Throws NO_CAPACITY unless there is room for `wanted` beside the VMs that run or are starting.
    virtual void admit(const Resources& wanted, const std::vector<Resources>& admitted) = 0;

    // These five do nothing if the save exists.
    virtual void save_image(const std::string& save, const std::string& image,
                            const Resources& resources) = 0;
    virtual void copy_save(const std::string& from, const std::string& save) = 0;
    /// With its memory, if it runs or has some waiting. A VM that runs does so afterwards too.
    virtual void save_screen(const std::string& id, const std::string& save, const Shape& shape,
                             const Budget& budget) = 0;
    /// The same two, but the new save has no memory.
    virtual void copy_saved_disk(const std::string& from, const std::string& save) = 0;
    virtual void save_disk(const std::string& id, const std::string& save, const Budget& budget) = 0;
    virtual std::optional<SaveFacts> find_save(const std::string& save) = 0;
    virtual void remove_save(const std::string& save) = 0;
    /// The name for a save of this image just after its boot. Nothing if there is no such image, or it
    /// gets none.
    virtual std::optional<std::string> boot_save(const std::string& image, const Shape& shape) = 0;
    /// Drops boot saves that are out of date, and frees memory that is kept for saves which nobody uses.
    virtual void tidy() = 0;

    /// Replaces the disk of a VM that is off, and leaves the save's memory waiting beside it. For a save of a
    /// bare image it takes that image's boot save, if there is one.
    virtual void create_disk(const std::string& id, const std::string& save, const Shape& shape) = 0;
    virtual void remove_disk(const std::string& id) = 0;
    virtual std::vector<std::string> disks() = 0;
    /// Stops the guest for good, and leaves its memory waiting beside its disk. If that fails, it runs on.
    virtual void pause(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Whether memory waits beside its disk.
    virtual bool has_memory(const std::string& id) = 0;
    virtual void drop_memory(const std::string& id) = 0;

    /// Uses up the memory that waits, after which the guest stands still until let_run(). Nothing if the VM
    /// is on already.
    virtual std::optional<Start> power_on(const std::string& id, const Shape& shape, Reuse reuse,
                                          const Budget& budget) = 0;
    /// The same, for waiting memory that has no other copy. It waits on until let_run() is about to run the
    /// guest. If it does not load, this throws and the VM is off.
    virtual void resume(const std::string& id, const Shape& shape, const Budget& budget) = 0;
    /// Boots a VM that is no screen's. It ends with this process, however that ends.
    virtual void boot_temporary(const std::string& id, const Shape& shape) = 0;
    virtual void let_run(const std::string& id, const Budget& budget) = 0;
    /// The bytes that the guest has read from its disk and written to it since it was powered on.
    virtual std::int64_t disk_traffic(const std::string& id) = 0;
    /// Pulls the plug, with no GuestEvent. Does nothing to a VM that is off.
    virtual void power_off(const std::string& id) = 0;
    /// The same, but quicker. power_on() or power_off() must follow.
    virtual void power_off_briefly(const std::string& id) = 0;
    virtual std::vector<std::string> powered() = 0;

    virtual std::shared_ptr<Machine> connect(const std::string& id, Platform platform) = 0;
};

}  // namespace screenhost::machine
