#pragma once

#include <cstdint>
#include <functional>

#include "common/budget.hpp"
#include "common/shape.hpp"
#include "common/system/fd.hpp"
#include "hypervisor/disk/disk_folders.hpp"
#include "hypervisor/domain/firmware.hpp"
#include "hypervisor/keyed_mutex.hpp"

namespace screenhost::hypervisor {

enum class WithMemory { No, Yes };

/// Keeps the screens' disks, and the saves that disks are made from and into. A save is a disk that no longer
/// changes, perhaps with memory.
///
/// Saving copies what a VM has written, so no file that a VM has had open for writing is ever shared, and a
/// running VM's chain of files never changes.
class Disks {
public:
    /// Saving merges the upper layers of a chain that would grow longer than this.
    static constexpr std::size_t max_layers = 6;

    /// Writes a VM's memory to the file.
    using Capture = std::function<void(const Fd& memory)>;
    /// Writes a running VM's memory to the file, leaves the snapshot `save_mark` in its overlay, and returns
    /// the firmware as it was at that snapshot.
    using RunningCapture = std::function<std::optional<Firmware>(const Fd& memory)>;

    explicit Disks(const std::filesystem::path& state);

    const DiskFolders screens;
    const DiskFolders saves;

    // The next five functions make a save, and do nothing if the save exists.
    void save_image(const std::string& save, const std::filesystem::path& image_disk,
                    Profile profile = Profile::Linux);
    void copy_save(const std::string& from, const std::string& save,
                   WithMemory with_memory = WithMemory::Yes);
    /// Saves a VM that is off, with any saved memory that lies beside its disk.
    void save_at_rest(const std::string& id, const std::string& save,
                      const std::optional<Firmware>& firmware = {}, const std::stop_token& stop = {},
                      WithMemory with_memory = WithMemory::Yes);
    /// Saves only the disk of a running VM, as it was at the snapshot `save_mark`.
    void save_marked(const std::string& id, const std::string& save, const std::optional<Firmware>& firmware,
                     const std::stop_token& stop);
    /// Saves a running VM with its memory, which will load only on the same `processor`.
    void save_running(const std::string& id, const std::string& save, const std::string& processor,
                      const RunningCapture& capture, const std::stop_token& stop);

    /// Returns the most that saving this disk writes, not counting memory.
    static std::int64_t saved_mb(const DiskFiles& disk);
    /// Holds up only the calls that name the same save, however large its files are.
    void remove_save(const std::string& save);

    /// Gives a screen a new disk from a save, and links the save's memory beside the disk.
    void create(const std::string& id, const std::string& save, int size_gb);
    /// Stores memory that belongs with the screen's disk as it is now.
    void add_memory(const std::string& id, const std::string& processor, const Capture& capture);
    /// Must be called before the guest runs, since memory that is older than its disk would ruin the disk.
    void drop_memory(const std::string& id);

    std::int64_t free_mb() const;

private:
    void add_base(const DiskFolders::Draft& draft, const std::filesystem::path& image_disk);
    DiskFiles link_save(const DiskFolders::Draft& draft, const std::string& save);

    /// Locked by a save's name while the save is made or removed, and by a base's name while it is added.
    KeyedMutex making_;
    /// Locked by a save's name while its files are linked or removed, so that no disk gets half of a save.
    KeyedMutex linking_;
};

/// Returns the name under which an image's disk is linked. Each build of each image has another name.
std::string base_name(const std::filesystem::path& image_disk);

/// Whether the memory in this file was saved on that processor.
bool saved_on(const std::filesystem::path& memory, const std::string& processor);

/// Locks a disk's marks (see layers.hpp), its VM's migrations and its firmware, between the server and a
/// backup. A migration ends with the disk handed over, and QEMU aborts if it is asked to change a mark then.
[[nodiscard]] Fd lock_marks(const std::filesystem::path& overlay, const Budget& budget);

}  // namespace screenhost::hypervisor
