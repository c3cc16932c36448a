#pragma once

#include "hypervisor/disk/disks.hpp"
#include "store/store.hpp"

namespace screenhost::backup {

/// Ends the operations that were under way when a restored backup was made, since a server would resume them
/// with VMs that it does not have. Their screens become paused if they have saved memory, and else stopped.
void settle_screens(store::Store& store, hypervisor::Disks& disks);

}  // namespace screenhost::backup
