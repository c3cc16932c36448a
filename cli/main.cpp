// screenhost-full, which has every subcommand. People run it through front/main.cpp.

#include "cli/client/program.hpp"
#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

void add_host_commands(CLI::App& app) {
    add_serve_command(app);
    add_credential_commands(app);
    add_backup_commands(app);
    add_image_commands(app);
    add_doctor_command(app);
}

void add_package_commands(CLI::App& app) {
    add_manual_command(app);
    add_completion_command(app);
}

}  // namespace
}  // namespace screenhost::cli

int main(int argc, char** argv) {
    using namespace screenhost::cli;
    return run_program(argc, argv, add_host_commands, add_package_commands);
}
