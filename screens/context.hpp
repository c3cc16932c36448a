#pragma once

#include <algorithm>
#include <filesystem>
#include <thread>

#include "machine/machine.hpp"
#include "store/store.hpp"

namespace screenhost::screens {

using store::Actor;
using store::Event;
using store::EventKind;
using store::Hold;
using store::Operation;
using store::OperationKind;
using store::Permission;
using store::ScreenRow;
using store::State;
using store::Step;

struct Settings {
    /// The folder for the unnamed temporary files that buffer large downloads.
    std::filesystem::path scratch_folder;
    /// The file with the encryption key for secrets. The server creates it when the first secret is set.
    std::filesystem::path secrets_key;
    std::string default_image;
    /// The most network access that any screen gets.
    Egress egress = Egress::None;
    std::string region = "local";
    /// Only a host in a fleet has a name.
    std::optional<std::string> host_name;
    /// This server's tag, which follows the prefix (as in "scr_") in its ids. Read from the database.
    std::string id_mark;
    int max_screens = 1000;
    /// How many VMs are kept ready to become new screens.
    int pool = 2;
    /// How many screens boot side by side after a reboot of the host.
    int boots_at_once = std::max(2, static_cast<int>(std::thread::hardware_concurrency()) / 2);
    int max_vcpu = 16;
    int max_disk_gb = 512;
    int requests_per_minute = 60'000;
    std::int64_t max_file_bytes = std::int64_t{16} << 30;
    /// The memory for the bodies, work and replies of all API keys' calls. People get half as much on top.
    std::int64_t call_memory_mb = 512;
    bool history_detail = true;
    int history_days = 30;
    std::int64_t screenshot_budget_mb = 10'240;
    int keep_deleted_days = 7;
    /// A person's control of a screen ends after this long without input.
    Seconds control_idle{300};
    /// The scheme, host and port at which people reach the server. If empty, taken from each request.
    std::string public_url;
    /// The domain under which each port's link gets a host name. If it is empty, links are refused.
    std::string port_domain;
    // How long a guest that is booting, or shutting down, may make no progress.
    Seconds boot_timeout{600};
    Seconds shutdown_timeout{60};
    /// How long a boot or a shutdown may take even though the guest makes progress.
    Seconds busy_timeout{7200};
};

/// The settings and dependencies that all code in screens/ shares.
struct Context {
    Settings settings;
    store::Store& store;
    machine::Host& host;
    const Clock& clock;
    /// The clock for measuring durations. Unlike `clock`, it does not jump when the system's time is set.
    const Clock& steady = clock;

    /// The earlier and the later of the two clocks. Compute an expiry from latest_now() and test it against
    /// earliest_now(). Then nothing expires early, in any process, if the system's time is set either way.
    Time earliest_now() const { return std::min(clock.now(), steady.now()); }
    Time latest_now() const { return std::max(clock.now(), steady.now()); }
};

}  // namespace screenhost::screens
