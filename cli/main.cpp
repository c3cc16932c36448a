// This is `screenhost-full`, which has every subcommand. `screenhost` (front/main.cpp) runs it when needed.

#include "cli/commands.hpp"

int main(int argc, char** argv) {
    using namespace screenhost::cli;
    const auto add_host_commands = [](CLI::App& app) {
        add_serve_command(app);
        add_credential_commands(app);
        add_backup_commands(app);
        add_image_commands(app);
        add_doctor_command(app);
    };
    return run_program(argc, argv, add_host_commands, add_package_commands);
}
