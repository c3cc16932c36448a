#include "backup/backup.hpp"

#include <csignal>

#include <fmt/format.h>
#include <sys/stat.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/this_process.hpp"

namespace screenhost::cli {
namespace {

struct BackupOptions {
    std::filesystem::path state;
    std::filesystem::path folder;
    bool check = false;
};

std::atomic<bool> backup_interrupted = false;

void say_done(const char* what, const backup::Summary& summary) {
    const auto counted = [](std::size_t count, const char* noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    fmt::print("{}: the database, saved screenshots, {} and {}, {} MiB in all.\n", what,
               counted(summary.disks, "disk"), counted(summary.saves, "save"),
               (summary.bytes + (1 << 19)) >> 20);
}

}  // namespace

void add_backup_commands(CLI::App& app) {
    const auto options = std::make_shared<BackupOptions>();
    const auto add = [options, &app](const char* name, const char* help, const char* folder_help,
                                     void (*work)(const BackupOptions&)) {
        CLI::App* command = app.add_subcommand(name, help);
        add_state_option(*command, options->state);
        add_config_option(*command);
        command->add_option("folder", options->folder, folder_help)->required()->type_name("DIR");
        return command->callback([options, work, command, &app] {
            apply_config_file(*command, *app.get_subcommand("serve"));
            // Only the owner may read the files that we create, since disks and history can hold passwords.
            ::umask(077);
            allow_all_descriptors();
            work(*options);
        });
    };
    add("backup", "Copy keys, people, history, disks and saves, also while screens run",
        "A new folder for the backup", [](const BackupOptions& given) {
            // On a signal, only set a flag: the backup must remove its qcow2 snapshots before it exits.
            for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
                std::signal(signal, [](int /*signal*/) { backup_interrupted = true; });
            }
            say_done("Backed up", backup::make(given.state, given.folder, backup_interrupted));
        });
    add("restore", "Fill a new state folder from a backup", "The backup", [](const BackupOptions& given) {
        say_done(given.check ? "The backup is whole" : "Restored",
                 given.check ? backup::verify(given.folder) : backup::restore(given.folder, given.state));
    })->add_flag("--check", options->check, "Only check that the backup is whole");
}

}  // namespace screenhost::cli
