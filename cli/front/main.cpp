// This is the program `screenhost`. It has the subcommands that call a server, and runs screenhost-full for
// any other, since loading screenhost-full's 80 libraries takes longer than most calls do.

#include <filesystem>

#include <unistd.h>

#include "cli/commands.hpp"
#include "common/error.hpp"

namespace {

[[noreturn]] void become_full_program(char** argv) {
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path built = folder / "screenhost-full";
    const std::filesystem::path installed = folder.parent_path() / "libexec/screenhost/screenhost-full";
    const std::filesystem::path& program = exists(built) || !exists(installed) ? built : installed;
    ::execv(program.c_str(), argv);
    throw screenhost::errno_error("This command needs '" + program.string() + "'");
}

void pass_on_if_unknown(char** argv, CLI::App& app) {
    const auto is_wanted = [&](CLI::App* command) {
        return argv[1] != nullptr && command->check_name(argv[1]);
    };
    if (app.get_subcommands(is_wanted).empty()) {
        become_full_program(argv);
    }
}

}  // namespace

int main(int argc, char** argv) {
    return screenhost::cli::run_program(
        argc, argv, [](CLI::App& /*app*/) {}, std::bind_front(pass_on_if_unknown, argv));
}
