// This is the program `screenhost`. It has the subcommands that call a server, and runs screenhost-full for
// any other, since loading screenhost-full's 80 libraries takes longer than most calls do.

#include "cli/commands.hpp"
#include "cli/front/full_program.hpp"

int main(int argc, char** argv) {
    using namespace screenhost::cli;
    const auto pass_on_if_unknown = [argc, argv](CLI::App& app) {
        const auto is_wanted = [&](CLI::App* command) { return argc > 1 && command->check_name(argv[1]); };
        if (app.get_subcommands(is_wanted).empty()) {
            become_full_program({argv + 1, argv + argc});
        }
    };
    return run_program(argc, argv, [](CLI::App& /*app*/) {}, pass_on_if_unknown);
}
