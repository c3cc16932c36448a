#include <csignal>
#include <iostream>

#include <fcntl.h>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/resource.h>

#include "api/identity.hpp"
#include "api/listener.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "common/crypto.hpp"
#include "images/catalog.hpp"
#include "machine/libvirt_host.hpp"

namespace screenhost::cli {
namespace {

struct ServeOptions {
    std::filesystem::path state;
    std::filesystem::path images;
    std::string listen = "127.0.0.1:7070";
    std::string egress = "internet";
    int boot_timeout_s = 600;
    int control_idle_s = 300;
    bool welcome = false;
    screens::Settings settings{.default_image = std::string(images::default_image)};
};

Fd lock_state(const std::filesystem::path& state) {
    Fd lock = open_file(state / "lock", O_RDWR | O_CREAT);
    if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        throw Error(
            Code::InvalidArgument,
            fmt::format("Another server is using '{}'. Stop it, or choose another --state.", state.string()));
    }
    return lock;
}

/// Each connection and each screen takes a few.
void allow_all_descriptors() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// By default glibc gives a screenshot's buffers back to the kernel, and the next one faults them in again.
void keep_freed_buffers() {
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
    ::mallopt(M_ARENA_MAX, 2);
}

void welcome(screens::Service& service, const std::string& url) {
    store::Store& store = service.context.store;
    std::cout << fmt::format("\nThe dashboard is at {}/\n\n", url);
    // Not again after the first person has been removed on purpose.
    if (!store.all_keys().empty()) {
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
    store::Key key{.name = "first", .permissions = {Read, Control, Exec, Power}};
    std::cout << fmt::format(
        "Here is your first API key. It is shown only once.\n\n"
        "  export SCREENHOST_URL={}\n  export SCREENHOST_KEY={}\n\n",
        url, service.credentials.create_key(key));
}

std::string checked_public_url(const std::string& url) {
    const std::optional<std::string> origin = api::origin_of(url);
    if (!origin && !url.empty()) {
        throw CLI::ValidationError(
            "must be a scheme and a host with no path, such as https://screens.example.com");
    }
    return origin.value_or("");
}

void serve(ServeOptions options) {
    // Blocked before any thread starts, so that only sigwait() sees them.
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
    allow_all_descriptors();
    keep_freed_buffers();

    api::Port port(options.listen);
    const std::string url = "http://" + port.address;
    screens::Settings& settings = options.settings;
    settings.egress = from_name<Egress>(options.egress).value();
    settings.boot_timeout = Seconds(options.boot_timeout_s);
    settings.control_idle = Seconds(options.control_idle_s);
    settings.scratch_folder = options.state;

    // Locked first, so that a newer program cannot migrate the database under a running server.
    const Fd lock = lock_state(store::make_state_folder(options.state));
    store::Store store(options.state);
    const std::string instance = store.setting("instance", random_text(8));
    store.database.sync();
    machine::LibvirtHost host({options.state, options.images, instance, settings.egress});
    spdlog::info(host.accelerator() == Accelerator::Kvm
                     ? "Screens run with KVM"
                     : "Screens run under emulation, which is much slower: KVM does not work on this host");

    const Clock clock;
    screens::Service service({settings, store, host, clock});
    const screens::Housekeeper housekeeper(service);
    const api::Listener listener(std::move(port), service);
    if (options.welcome) {
        welcome(service, settings.public_url.empty() ? url : settings.public_url);
    }
    std::cout << "Listening on " << url << std::endl;

    int signal = 0;
    sigwait(&stop_signals, &signal);
    spdlog::info("Stopping. Screens keep running");
}

}  // namespace

void add_serve_command(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("serve", "Run the server");
    const auto options = std::make_shared<ServeOptions>();
    screens::Settings& settings = options->settings;
    add_config_option(command);
    add_state_option(command, options->state);
    add_images_option(command, options->images);
    add_setting(command, "--listen", options->listen, "Address of the API")->type_name("HOST:PORT");
    add_setting(command, "--public-url", settings.public_url, "The address that people use, behind a proxy")
        ->type_name("URL")
        ->transform(checked_public_url);
    add_setting(command, "--control-idle-s", options->control_idle_s,
                "A person's control ends after this long without input")
        ->check(CLI::Range(1, 86'400));
    add_setting(command, "--egress", options->egress, "The most that any screen may reach")
        ->transform(CLI::IsMember({"internet", "none"}, CLI::ignore_case));
    add_setting(command, "--default-image", settings.default_image, "Image for screens that name none");
    add_setting(command, "--region", settings.region, "What screens report as their region");
    add_setting(command, "--max-screens", settings.max_screens, "Screens in any state")
        ->check(CLI::Range(1, 1'000'000));
    add_setting(command, "--requests-per-minute", settings.requests_per_minute, "For each key")
        ->check(CLI::Range(1, 60'000'000));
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
    add_setting(command, "--boot-timeout-s", options->boot_timeout_s,
                "After this, a screen with no desktop has failed")
        ->check(CLI::Range(1, 86'400));
    command.add_flag("--welcome", options->welcome,
                     "On the first run, make a sign-in and an API key, and print them");
    const CLI::Option* print_images =
        command.add_flag("--print-images")
            ->description("Only check the settings, and print the images folder");
    command.callback([options, print_images, &command] {
        apply_config_file(command, command);
        if (print_images->as<bool>()) {
            std::cout << options->images.string() << '\n';
        } else {
            serve(*options);
        }
    });
}

}  // namespace screenhost::cli
