#include "cli/serve_settings.hpp"

#include "api/http/listener.hpp"
#include "api/identity.hpp"
#include "api/routes/common.hpp"
#include "cli/options.hpp"
#include "common/text.hpp"
#include "fleet/load.hpp"
#include "hypervisor/domain/accelerator.hpp"
#include "hypervisor/network/allow_list.hpp"

namespace screenhost::cli {
namespace {

std::string checked_public_url(const std::string& url) {
    const std::optional<std::string> origin = api::origin_of(url);
    if (!origin && !url.empty()) {
        throw CLI::ValidationError(
            "must be a scheme and a host with no path, such as https://screens.example.com");
    }
    return origin.value_or("");
}

std::string checked_port_domain(const std::string& given) {
    std::string domain = lower_case(given);
    // DNS records are written with "*." in front, or a dot behind.
    domain.erase(0, domain.starts_with("*.") ? 2 : 0);
    domain.resize(domain.size() - (domain.ends_with('.') ? 1 : 0));
    const std::vector<std::string> labels = split(domain, '.');
    const bool is_name =
        std::ranges::all_of(labels, [](const std::string& label) { return api::made_of(label, "-"); });
    if (!given.empty() && (!is_name || parse_int(labels.back()) || domain.size() > 190)) {
        throw CLI::ValidationError(
            "must be a domain's name with no scheme or port, such as ports.example.net");
    }
    return domain;
}

bool is_loopback_host(const std::string& host) {
    return host == "localhost" || host.ends_with(".localhost") || host.starts_with("127.") || host == "::1";
}

/// Whether people reach the server on their own computer, where every name under localhost leads to it too.
bool is_reached_on_loopback(const ServeOptions& options) {
    const std::string& url = options.settings.public_url;
    const std::string authority = url.empty() ? options.listen : url.substr(url.find("//") + 2);
    const bool has_port = !authority.ends_with(']') && authority.find(':') != std::string::npos;
    return is_loopback_host(api::Port::parse(has_port ? authority : authority + ":80").first);
}

std::string checked_private_range(const std::string& range) try {
    return range.empty() ? range : hypervisor::parse_open_private(range).text();
} catch (const Error& error) {
    throw CLI::ValidationError(error.what());
}

void add_seconds(CLI::App& command, const std::string& flag, Seconds& value, const std::string& help,
                 const CLI::Validator& range = CLI::Range(1, 86'400)) {
    command.add_option_function<int>(
               flag, [&value](int count) { value = Seconds(count); }, help)
        ->envname(variable_for(flag))
        ->default_str(std::to_string(value.count()))
        ->check(range);
}

void add_screen_limits(CLI::App& command, ServeOptions& options) {
    hypervisor::Policy& policy = options.policy;
    add_setting(command, "--allow-private", options.given.allow_private,
                "Private ranges that allow-lists may name")
        ->type_name("RANGES")
        ->default_str("")
        ->delimiter(',')
        ->transform(checked_private_range);
    add_setting(command, "--max-vcpu", options.settings.max_vcpu, "For one screen")
        ->check(CLI::Range(Resources().vcpu, 64));
    add_setting(command, "--max-disk-gb", options.settings.max_disk_gb, "For one screen")
        ->check(CLI::Range(Resources().disk_gb, 4096));
    add_setting(command, "--screen-cpu-percent", policy.cpu_percent,
                "How much of each vCPU a screen may use; 0 for no limit")
        ->check(CLI::Range(0, 100));
    add_setting(command, "--screen-disk-mb-per-s", policy.disk_mb_per_s,
                "A screen's reads, and its writes; 0 for no limit")
        ->check(CLI::Range(0, 100'000));
    add_setting(command, "--screen-disk-iops", policy.disk_iops,
                "A screen's reads and writes a second; 0 for no limit")
        ->check(CLI::Range(0, 10'000'000));
    add_setting(command, "--screen-network-mbit-per-s", policy.network_mbit_per_s,
                "A screen's traffic each way; 0 for no limit")
        ->check(CLI::Range(0, 25'000));
}

void add_fleet_settings(CLI::App& command, ServeOptions& options) {
    add_setting(command, "--fleet-etcd", options.fleet.etcd, "The etcd of the fleet that this host is in")
        ->type_name("URLS")
        ->default_str("")
        ->delimiter(',');
    add_setting(command, "--fleet-address", options.fleet.address,
                "Where the other hosts reach this one's proxy")
        ->type_name("HOST:PORT");
    add_setting(command, "--fleet-name", options.given.fleet_name,
                "This host's name in it, if not its hostname");
    add_setting(command, "--fleet-folder", options.fleet.folder, "Has ca.pem, host.pem and fleet.key");
    add_seconds(command, "--fleet-cut-off-s", options.fleet.cut_off_limit,
                "How long a host that is cut off from its fleet still takes keys and sign-ins",
                CLI::Range(30, 2'592'000));
}

void complete_fleet(ServeOptions& options) {
    std::erase(options.fleet.etcd, "");
    if (options.fleet.etcd.empty()) {
        return;
    }
    fleet::check_options(options.fleet);
    const std::string name =
        options.given.fleet_name.empty() ? fleet::machine_name() : options.given.fleet_name;
    if (!api::made_of(lower_case(name), "-._") || name.size() > 253) {
        throw Error(Code::InvalidArgument, "--fleet-name must be letters, digits, '-', '.' and '_'.");
    }
    options.settings.host_name = name;
}

}  // namespace

void add_serve_settings(CLI::App& command, ServeOptions& options) {
    screens::Settings& settings = options.settings;
    add_config_option(command);
    add_state_option(command, options.state);
    add_images_option(command, options.images);
    add_setting(command, "--listen", options.listen, "Address of the API")->type_name("HOST:PORT");
    add_setting(command, "--public-url", settings.public_url, "The address that people use, behind a proxy")
        ->type_name("URL")
        ->transform(checked_public_url);
    add_setting(command, "--port-domain", settings.port_domain,
                "The domain whose subdomains are the links to ports")
        ->type_name("DOMAIN")
        ->transform(checked_port_domain);
    add_seconds(command, "--control-idle-s", settings.control_idle,
                "A person's control ends after this long without input");
    add_egress_option(command, options.given.egress);
    add_setting(command, "--default-image", settings.default_image, "Image for screens that name none");
    add_secrets_key_option(command, settings.secrets_key);
    add_setting(command, "--region", settings.region, "What screens report as their region");
    add_setting(command, "--max-screens", settings.max_screens, "Screens in any state")
        ->check(CLI::Range(1, 1'000'000));
    add_setting(command, "--pool", settings.pool, "VMs that are kept ready for creates")
        ->check(CLI::Range(0, 1000));
    add_setting(command, "--memory-overcommit", options.policy.memory_overcommit,
                "How many times the host's memory screens may be promised")
        ->check(CLI::Range(1.0, 32.0));
    add_setting(command, "--requests-per-minute", settings.requests_per_minute, "For each key")
        ->check(CLI::Range(1, 60'000'000));
    add_setting(command, "--call-memory-mb", options.given.call_memory_mb,
                "Memory for keys' calls at once. 0 is a 32nd of the host's, and at least 512")
        ->check(CLI::Range(0, 10'000'000));
    add_setting(command, "--max-file-bytes", settings.max_file_bytes, "Largest upload")
        ->transform(CLI::AsSizeValue(false));
    add_setting(command, "--history-detail", settings.history_detail, "Keep images and parameters in history")
        ->default_str("on");
    add_setting(command, "--history-days", settings.history_days, "How long history is kept")
        ->check(CLI::Range(1, 3650));
    add_setting(command, "--screenshot-budget-mb", settings.screenshot_budget_mb, "Disk for history's images")
        ->check(CLI::Range(0, 100'000'000));
    add_setting(command, "--keep-deleted-days", settings.keep_deleted_days,
                "How long a deleted persistent screen's disk is kept")
        ->check(CLI::Range(0, 3650));
    add_seconds(command, "--boot-timeout-s", settings.boot_timeout,
                "A boot fails after this long without progress");
    add_seconds(command, "--shutdown-timeout-s", settings.shutdown_timeout,
                "A guest that is shutting down is powered off after this long without progress");
    add_seconds(command, "--busy-timeout-s", settings.busy_timeout,
                "The most that progress can prolong a boot or a shutdown to");
    add_screen_limits(command, options);
    add_fleet_settings(command, options);
    add_accelerator_option(command, options.given.accelerator);
    add_setting(command, "--log-format", options.given.log_format, "Of the log on stderr")
        ->transform(one_of({"text", "json"}));
    add_setting(command, "--log-level", options.log_level, "debug adds calls that only read status")
        ->transform(one_of({"debug", "info", "warning", "error"}));
}

void complete(ServeOptions& options) {
    screens::Settings& settings = options.settings;
    options.policy.ceiling = settings.egress = from_name<Egress>(options.given.egress).value();
    for (const std::string& range : options.given.allow_private) {
        if (!range.empty()) {
            options.policy.open_private.push_back(hypervisor::Subnet::parse(range));
        }
    }
    options.log_format = from_name<LogFormat>(options.given.log_format).value();
    settings.call_memory_mb = options.given.call_memory_mb > 0
                                  ? options.given.call_memory_mb
                                  : std::max(settings.call_memory_mb, fleet::machine_memory_mb() / 32);
    settings.scratch_folder = options.state;
    if (settings.secrets_key.empty()) {
        settings.secrets_key = options.state / store::secrets_key_name;
    }
    api::Port::parse(options.listen);
    if (settings.port_domain.empty() && is_reached_on_loopback(options)) {
        settings.port_domain = "localhost";
    }
    complete_fleet(options);
    // Pass the flag on through the environment, where probe_accelerator() reads it for every command.
    ::setenv("SCREENHOST_ACCELERATOR", options.given.accelerator.c_str(), 1);
    if (options.given.accelerator == "kvm") {
        hypervisor::require_kvm();
    }
}

}  // namespace screenhost::cli
