#pragma once

#include "qmp/monitor.hpp"

// QEMU's commands for moving a VM's state through a pipe.
namespace screenhost::qmp {

struct MigrationStatus {
    /// QEMU's name for the phase, such as "active" or "completed". It is empty before the first migration,
    /// and for an incoming one until QEMU has begun to read it.
    std::string phase;
    /// How many times QEMU has scanned for changed pages.
    std::int64_t passes = 0;
    std::string error;

    bool is_over() const { return phase == "completed" || phase == "failed" || phase == "cancelled"; }
};

/// Hands the pipe to QEMU, and runs `command` on the pipe.
inline void start_migration(Session& session, const char* command, const Fd& pipe, const Budget& budget) {
    const std::string name = "screenhost-memory";
    session.execute("getfd", Json::object({{"fdname", name}}), budget, &pipe);
    session.execute(command, Json::object({{"uri", "fd:" + name}}), budget);
}

inline MigrationStatus query_migration(Session& session, const Budget& budget) {
    const Json reply = session.execute("query-migrate", Json::object(), budget);
    const auto text = [&](const char* name) { return reply.has(name) ? reply[name].as_string() : ""; };
    return {text("status"), reply.has("ram") ? reply["ram"]["dirty-sync-count"].as_int() : 0,
            text("error-desc")};
}

/// Makes QEMU stop the guest once the remaining memory can be sent in `downtime`. Also uncaps the bandwidth.
inline void limit_downtime(Session& session, Millis downtime, const Budget& budget) {
    session.execute(
        "migrate-set-parameters",
        Json::object({{"downtime-limit", downtime.count()}, {"max-bandwidth", std::int64_t{1} << 40}}),
        budget);
}

/// Starts migrating the VM into the pipe. QEMU then waits in "pre-switchover" for continue_migration().
inline void migrate_out(Session& session, const Fd& pipe, const Budget& budget) {
    const Json wait = Json::object({{"capability", "pause-before-switchover"}, {"state", true}});
    session.execute("migrate-set-capabilities", Json::object({{"capabilities", Json::array({wait})}}),
                    budget);
    start_migration(session, "migrate", pipe, budget);
}

inline void continue_migration(Session& session, const Budget& budget) {
    session.execute("migrate-continue", Json::object({{"state", "pre-switchover"}}), budget);
}

inline void migrate_in(Session& session, const Fd& pipe, const Budget& budget) {
    start_migration(session, "migrate-incoming", pipe, budget);
}

inline void stop_guest(Session& session, const Budget& budget) {
    session.execute("stop", Json::object(), budget);
}

inline void continue_guest(Session& session, const Budget& budget) {
    session.execute("cont", Json::object(), budget);
}

/// Cancels any outgoing migration, and lets the guest run.
inline void let_guest_run(Session& session, const Budget& budget) {
    do {
        try {
            const MigrationStatus status = query_migration(session, budget);
            if (status.phase.empty() || status.is_over()) {
                return continue_guest(session, budget);
            }
            session.execute("migrate_cancel", Json::object(), budget);
        } catch (const Error& error) {
            // Retry after a refusal: QEMU rejects these commands for a moment after a migration has ended.
            if (!is_refusal(error)) {
                throw;
            }
        }
    } while (budget.pause(1ms));
    throw unavailable("The VM does not resume. Restart the screen.");
}

}  // namespace screenhost::qmp
