#pragma once

#include "hypervisor/disk/disks.hpp"
#include "store/store.hpp"

namespace screenhost::backup {

/// Fails the operations that were in progress when the backup was made, since the restored server lacks the
/// VMs to resume them. Their screens become paused if they have saved memory, and otherwise stopped.
void settle_screens(store::Store& store, hypervisor::Disks& disks);

}  // namespace screenhost::backup
