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

    /// The raw values of some flags. complete() converts them into the fields above.
    struct {
        std::string egress = "internet";
        std::vector<std::string> allow_private;
        std::string fleet_name;
        std::string accelerator = "auto";
        std::string log_format = "text";
        int call_memory_mb = 0;
    } given;
};

/// Adds every flag of `serve` that can also come from a variable or the config file.
void add_serve_settings(CLI::App& command, ServeOptions& options);
/// Call this after parsing, to fill in derived settings. Throws before any side effect if they are invalid.
void complete(ServeOptions& options);

}  // namespace screenhost::cli
