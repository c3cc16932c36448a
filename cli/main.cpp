// This is `screenhost-full`, which has every subcommand. `screenhost` (front/main.cpp) runs it when needed.

#include "cli/client/copy.hpp"
#include "cli/commands.hpp"

namespace {

/// Adds the subcommand to which `cp` hands a folder. --help does not list it.
void add_copy_folder_command(CLI::App& app) {
    using screenhost::cli::CopyEnd;
    CLI::App& command = *app.add_subcommand("copy-folder")->group("");
    const CLI::Option* from = command.add_option("from")->required();
    const CLI::Option* to = command.add_option("to")->required();
    command.callback([=] { copy_folder(CopyEnd(from->as<std::string>()), CopyEnd(to->as<std::string>())); });
}

}  // namespace

int main(int argc, char** argv) {
    using namespace screenhost::cli;
    const auto add_host_commands = [](CLI::App& app) {
        add_serve_command(app);
        add_credential_commands(app);
        add_backup_commands(app);
        add_image_commands(app);
        add_doctor_command(app);
        add_copy_folder_command(app);
    };
    return run_program(argc, argv, add_host_commands, add_package_commands);
}
