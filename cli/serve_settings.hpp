#pragma once

#include <CLI/CLI.hpp>

#include "common/log.hpp"
#include "fleet/member.hpp"
#include "hypervisor/policy.hpp"
#include "images/catalog.hpp"
#include "screens/context.hpp"

namespace screenhost::cli {

struct ServeOptions {
    std::filesystem::path state;
    std::filesystem::path images;
    std::string listen = "127.0.0.1:7070";
    std::string log_level = "info";
    LogFormat log_format = LogFormat::Text;
    screens::Settings settings{.default_image = std::string(images::default_image)};
    hypervisor::Policy policy;
    fleet::Options fleet;

    /// As they were given. complete() moves them into the above.
    struct {
        std::string egress = "internet";
        std::vector<std::string> allow_private;
        std::string fleet_name;
        std::string accelerator = "auto";
        std::string log_format = "text";
        int boot_timeout_s = 600;
        int shutdown_timeout_s = 60;
        int busy_timeout_s = 7200;
        int control_idle_s = 300;
        int call_memory_mb = 0;
        int fleet_cut_off_s = 900;
    } given;
};

/// Every flag of `serve` that can also come from a variable or the config file.
void add_serve_settings(CLI::App& command, ServeOptions& options);
/// To be called once they have been read. Throws, before anything is changed, if they cannot work.
void complete(ServeOptions& options);

}  // namespace screenhost::cli
