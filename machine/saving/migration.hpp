#pragma once

#include "common/shape.hpp"
#include "hypervisor/disk/memory_file.hpp"
#include "qmp/monitor.hpp"

// Moves a VM's memory between QEMU and a file. It goes through a pipe, so QEMU never has the file.
namespace screenhost::machine {

struct MemoryCopy {
    const Fd& file;
    std::uint64_t ram_bytes = 0;
};

/// The guest runs on while most of its memory is copied, and then stands still for the rest. `at_the_instant`
/// is called then. However this ends, the guest runs afterwards.
void copy_running_vm(qmp::Session& session, Accelerator accelerator, const MemoryCopy& copy,
                     const std::function<void()>& at_the_instant, const Budget& budget);

/// Stops the guest first. However this ends, it stays stopped.
void copy_stopped_vm(qmp::Session& session, const MemoryCopy& copy, const Budget& budget);

/// For a VM that waits for its memory. The guest stays stopped. Throws Unloadable if QEMU ends.
void load_memory(qmp::Session& session, const hypervisor::MemoryFile& memory, bool ram_is_mapped,
                 const Budget& budget);

}  // namespace screenhost::machine
