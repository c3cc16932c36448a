#pragma once

#include "qmp/monitor.hpp"

// QEMU's commands for moving a VM's state through a pipe.
namespace screenhost::qmp {

struct MigrationStatus {
    /// QEMU's name for the phase, such as "active" or "completed". It is empty before the first migration.
    std::string phase;
    /// How often QEMU has looked for changed pages.
    std::int64_t passes = 0;
    std::string error;

    bool is_over() const {
        return phase.empty() || phase == "completed" || phase == "failed" || phase == "cancelled";
    }
};

MigrationStatus query_migration(Session& session, const Budget& budget);

/// Makes QEMU stop the guest once the rest can be sent within `downtime`. Also lifts the bandwidth limit.
void limit_downtime(Session& session, Millis downtime, const Budget& budget);
/// Begins to write the VM into the pipe. QEMU waits before the last part, in the phase "pre-switchover".
void migrate_out(Session& session, const Fd& pipe, const Budget& budget);
void continue_migration(Session& session, const Budget& budget);
void migrate_in(Session& session, const Fd& pipe, const Budget& budget);

void stop_guest(Session& session, const Budget& budget);
void continue_guest(Session& session, const Budget& budget);
/// Cancels any outgoing migration, and lets the guest run.
void let_guest_run(Session& session, const Budget& budget);

}  // namespace screenhost::qmp
