#pragma once

#include <algorithm>
#include <filesystem>

#include "machine/machine.hpp"
#include "store/store.hpp"

namespace screenhost::screens {

using store::Actor;
using store::Hold;
using store::Operation;
using store::OperationKind;
using store::Permission;
using store::ScreenRow;
using store::State;

struct Settings {
    /// Large downloads pass through unnamed files here.
    std::filesystem::path scratch_folder;
    /// It is made when the first secret is set.
    std::filesystem::path secrets_key;
    std::string default_image;
    /// No screen reaches more than this.
    Egress egress = Egress::None;
    std::string region = "local";
    /// In a fleet.
    std::optional<std::string> host_name;
    /// The service fills it in from the database.
    std::string id_mark;
    int max_screens = 1000;
    /// How many VMs are kept ready for creates.
    int pool = 2;
    int max_vcpu = 16;
    int max_disk_gb = 512;
    int requests_per_minute = 60'000;
    std::int64_t max_file_bytes = std::int64_t{16} << 30;
    /// For the bodies, work and replies of all keys' calls at once. People's calls have half as much again.
    std::int64_t call_memory_mb = 512;
    bool history_detail = true;
    int history_days = 30;
    std::int64_t screenshot_budget_mb = 10'240;
    int keep_deleted_days = 7;
    /// Control ends after this long without input.
    Seconds control_idle{300};
    /// The scheme, host and port at which people reach the server. Empty: whatever a request names.
    std::string public_url;
    // How long a guest that is booting, or shutting down, may make no progress.
    Seconds boot_timeout{600};
    Seconds shutdown_timeout{60};
    /// How long it may take even though it makes progress.
    Seconds busy_timeout{7200};
};

/// What every part of the rules works with.
struct Context {
    Settings settings;
    store::Store& store;
    machine::Host& host;
    const Clock& clock;
    /// For how long something lasts. It differs from `clock` by how far the time of day has been set.
    const Clock& steady = clock;

    /// What is kept for a while is stamped with the later time and judged by the earlier. So it never goes
    /// too soon, whichever way the clock has been set, and whichever process judges.
    Time earliest_now() const { return std::min(clock.now(), steady.now()); }
    Time latest_now() const { return std::max(clock.now(), steady.now()); }
};

}  // namespace screenhost::screens
