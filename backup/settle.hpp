#pragma once

#include "hypervisor/disk/disks.hpp"
#include "store/store.hpp"

namespace screenhost::backup {

/// For a restored state folder: ends the operations that were under way at the backup, and leaves their
/// screens paused if their memory is there, and otherwise stopped. A server would carry those operations on,
/// with VMs that it does not have.
void settle_screens(store::Store& store, hypervisor::Disks& disks);

}  // namespace screenhost::backup
