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

/// Stores the screens' disks and the saves. A save is a read-only disk, optionally with the VM's memory.
/// Disks are created from saves, and can be saved as new ones.
///
/// Saving copies what a VM has written, so no file that a VM has had open for writing is ever shared, and a
/// running VM's chain of files never changes.
class Disks {
public:
    /// The longest chain of qcow2 layers. A save that would exceed it merges the upper layers.
    static constexpr std::size_t max_layers = 6;

    /// Writes a VM's memory to the file.
    using Capture = std::function<void(const Fd& memory)>;
    /// Writes a running VM's memory to the file, and takes the qcow2 snapshot `save_mark` in its overlay.
    /// Returns the UEFI and TPM state as of that snapshot.
    using RunningCapture = std::function<std::optional<Firmware>(const Fd& memory)>;

    explicit Disks(const std::filesystem::path& state);

    const DiskFolders screens;
    const DiskFolders saves;

    // Each of the next five functions creates the save named `save`, or does nothing if it already exists.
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

    /// Returns an upper bound on the MiB that saving this disk writes, not counting the VM's memory.
    static std::int64_t saved_mb(const DiskFiles& disk);
    /// Deletes a save. This can be slow for large files, but blocks only the calls that use the same save.
    void remove_save(const std::string& save);

    /// Creates a screen's disk from a save. Any memory in the save is linked into the screen's folder too.
    void create(const std::string& id, const std::string& save, int size_gb);
    /// Saves the VM's memory in the screen's folder. The memory must match the disk's current contents.
    void add_memory(const std::string& id, const std::string& processor, const Capture& capture);
    /// Deletes the saved memory. Call it before the guest runs: resuming stale memory would corrupt the disk.
    void drop_memory(const std::string& id);

    std::int64_t free_mb() const;

private:
    void add_base(const DiskFolders::Draft& draft, const std::filesystem::path& image_disk);
    DiskFiles link_save(const DiskFolders::Draft& draft, const std::string& save);

    /// Held for a save's name while it is created or removed, and for a base_name() while that file is added.
    KeyedMutex making_;
    /// Held for a save's name while its files are linked or removed, so that no disk gets half of a save.
    KeyedMutex linking_;
};

/// Returns the file name for links to an image's disk. It is different for every build of every image.
std::string base_name(const std::filesystem::path& image_disk);

/// Whether this memory file was saved on `processor`, which is a result of processor_name().
bool saved_on(const std::filesystem::path& memory, const std::string& processor);

/// Locks a disk's qcow2 snapshots ("marks"), migrations and firmware, between the server and a backup
/// process. QEMU aborts if it is asked to change a snapshot after a migration has released the disk.
[[nodiscard]] Fd lock_marks(const std::filesystem::path& overlay, const Budget& budget);

}  // namespace screenhost::hypervisor
