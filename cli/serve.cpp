#include <csignal>
#include <iostream>

#include <malloc.h>
#include <spdlog/spdlog.h>
#include <systemd/sd-daemon.h>

#include "api/fleet/entries.hpp"
#include "api/http/listener.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/serve_settings.hpp"
#include "cli/this_process.hpp"
#include "common/crypto.hpp"
#include "common/system/watchdog.hpp"
#include "machine/libvirt_host.hpp"
#include "screens/steady_clock.hpp"

namespace screenhost::cli {
namespace {

/// Makes glibc keep large freed buffers. Otherwise every screenshot has to page-fault its buffers in again.
void keep_freed_buffers() {
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
    ::mallopt(M_ARENA_MAX, 2);
}

void welcome(screens::Service& service, const std::string& url) {
    store::Store& store = service.context.store;
    std::cout << fmt::format("\nThe dashboard is at {}/\n\n", url);
    // If an API key exists, this is not the first run, even if the admin user has since been deleted.
    if (!store.keys_before(std::nullopt, 1).empty()) {
        return;
    }
    if (store.all_users().empty()) {
        const std::string password = random_text(20);
        service.credentials.create_user("admin", password);
        std::cout << fmt::format(
            "Sign in with these. They are shown only once.\n\n  Name:     admin\n  Password: {}\n\n",
            password);
    }
    using enum store::Permission;
    store::Key key{.name = "first", .permissions = {Read, Control, Exec, Power, Network}};
    std::cout << fmt::format(
        "Here is your first API key. It is shown only once.\n\n"
        "  export SCREENHOST_URL={}\n  export SCREENHOST_KEY={}\n\n",
        url, service.credentials.create_key(key));
}

void serve(const ServeOptions& options, bool greet) {
    // The signals are blocked before any thread starts, so that only sigwait() sees them.
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
    allow_all_descriptors();
    start_watchdog();
    keep_freed_buffers();

    spdlog::set_formatter(log_formatter(options.log_format));
    spdlog::set_level(spdlog::level::from_str(options.log_level));

    api::Port port(options.listen);
    const std::string url = "http://" + port.address;
    const screens::Settings& settings = options.settings;

    // Lock the folder before opening the database, so a newer version cannot migrate it under a live server.
    const std::optional<Fd> lock = store::lock_state_folder(store::make_state_folder(options.state));
    if (!lock) {
        throw Error(Code::InvalidArgument,
                    fmt::format("Another server is using '{}'. Stop it, or choose another --state.",
                                options.state.string()));
    }
    store::Store store(options.state);
    const std::string instance = store.setting(store::setting::instance, random_text(8));
    store.database.sync();
    machine::LibvirtHost host({options.state, options.images, instance, options.policy});
    spdlog::info(
        host.status().accelerator == Accelerator::Kvm
            ? "Screens run with KVM"
            : "Screens run under emulation, which is much slower than KVM. 'screenhost doctor' says why");

    const Clock clock;
    const screens::SteadyClock steady;
    screens::Service service({settings, store, host, clock, steady});
    const screens::Housekeeper housekeeper(service);
    std::optional<fleet::Member> member;
    if (settings.host_name) {
        member.emplace(options.fleet, service, api::directory_entries(service));
    } else if (store.is_in_fleet()) {
        spdlog::warn("This host was in a fleet, and now stands alone");
        store.put_setting(store::setting::fleet, "");
        store.put_setting(store::setting::fleet_hosts, "");
    }
    const api::Listener listener(std::move(port), service, member ? &*member : nullptr);
    if (greet) {
        welcome(service, settings.public_url.empty() ? url : settings.public_url);
    }
    std::cout << "Listening on " << url << '\n' << std::flush;
    ::sd_notify(0, "READY=1");

    int signal = 0;
    sigwait(&stop_signals, &signal);
    spdlog::info("Stopping. Screens keep running");
}

}  // namespace

void add_serve_command(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("serve", "Run the server");
    const auto options = std::make_shared<ServeOptions>();
    add_serve_settings(command, *options);
    const CLI::Option* greet =
        command.add_flag("--welcome")
            ->description("On the first run, make a sign-in and an API key, and print them");
    const CLI::Option* check =
        command.add_flag("--check")->description("Only check the settings, and change nothing");
    const CLI::Option* print_images =
        command.add_flag("--print-images")->description("The same, and print the images folder");
    command.callback([=, &command] {
        apply_config_file(command, command);
        complete(*options);
        if (print_images->as<bool>()) {
            std::cout << options->images.string() << '\n';
        } else if (!check->as<bool>()) {
            serve(*options, greet->as<bool>());
        }
    });
}

}  // namespace screenhost::cli
