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

/// The screens' disks, and the saves that they are made from and into. A save is a disk that no longer
/// changes, perhaps with memory.
///
/// What a VM has written is copied into a save, and never handed on, so no file that a VM has had open for
/// writing is ever shared. Nor does a running VM's chain of files change.
class Disks {
public:
    /// A chain that would be longer is merged.
    static constexpr std::size_t max_layers = 6;

    /// For a save of a running VM. It writes the memory to the file, and leaves `save_mark` in the overlay.
    using Capture = std::function<void(const Fd& memory)>;
    /// The same, and returns the firmware as it was at that mark.
    using RunningCapture = std::function<std::optional<Firmware>(const Fd& memory)>;

    explicit Disks(const std::filesystem::path& state);

    /// By screen id.
    const DiskFolders screens;
    const DiskFolders saves;

    // These five do nothing if the save exists.
    void save_image(const std::string& save, const std::filesystem::path& image_disk,
                    Profile profile = Profile::Linux);
    void copy_save(const std::string& from, const std::string& save,
                   WithMemory with_memory = WithMemory::Yes);
    /// For a VM that is off. Memory that it has waiting is part of the save.
    void save_at_rest(const std::string& id, const std::string& save,
                      const std::optional<Firmware>& firmware = {}, const std::stop_token& stop = {},
                      WithMemory with_memory = WithMemory::Yes);
    /// The disk alone of a running VM, as it was at `save_mark`.
    void save_marked(const std::string& id, const std::string& save, const std::optional<Firmware>& firmware,
                     const std::stop_token& stop);
    /// `processor` says where the memory can be loaded.
    void save_running(const std::string& id, const std::string& save, const std::string& processor,
                      const RunningCapture& capture, const std::stop_token& stop);

    /// The most that a save of this disk writes, beside memory.
    static std::int64_t saved_mb(const DiskFiles& disk);
    void remove_save(const std::string& save);

    /// Replaces any disk that the screen has. The save's memory waits beside it.
    void create(const std::string& id, const std::string& save, int size_gb);
    /// Adds memory that belongs with the screen's disk as it is.
    void add_memory(const std::string& id, const std::string& processor, const Capture& capture);
    /// This must come before the guest runs, since memory that is older than its disk would ruin it.
    void drop_memory(const std::string& id);

    std::int64_t free_mb() const;

private:
    void add_base(const DiskFolders::Draft& draft, const std::filesystem::path& image_disk);
    DiskFiles link_save(const DiskFolders::Draft& draft, const std::string& save);

    KeyedMutex making_;
    /// Locked by a save's name while its files are linked or removed, so that no disk gets half of a save.
    KeyedMutex linking_;
};

/// The name under which an image's disk is linked, which differs for each build of each image.
std::string base_name(const std::filesystem::path& image_disk);

/// Whether the memory in this file was saved on that processor.
bool saved_on(const std::filesystem::path& memory, const std::string& processor);

/// Held around a VM's marks, its migrations and its firmware, by the server and by a backup. A migration ends
/// with the disk handed over, and QEMU aborts if it is asked to change a mark then.
[[nodiscard]] Fd lock_marks(const std::filesystem::path& overlay, const Budget& budget);

}  // namespace screenhost::hypervisor
