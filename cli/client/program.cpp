#include <csignal>
#include <iostream>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/commands.hpp"
#include "common/log.hpp"

namespace screenhost::cli {

int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& before,
                const std::function<void(CLI::App&)>& after) try {
    std::signal(SIGPIPE, SIG_IGN);
    spdlog::set_default_logger(spdlog::stderr_logger_mt("screenhost"));
    spdlog::set_formatter(log_formatter(LogFormat::Text));

    CLI::App app("Full desktops for AI agents, on your own machines.", "screenhost");
    app.set_version_flag("--version", SCREENHOST_VERSION);
    app.require_subcommand(1);
    before(app);
    add_screen_commands(app);
    add_save_commands(app);
    std::vector<std::string> arguments(argv + 1, argv + argc);
    add_exec_command(app, take_exec_words(arguments));
    add_copy_command(app);
    add_mcp_command(app);
    after(app);
    app.footer("The commands from ls on call the server at SCREENHOST_URL with the key in SCREENHOST_KEY.");
    try {
        app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty() && error.get_exit_code() != 0 && argc > 1) {
            std::cerr << "screenhost: There is no command '" << argv[1] << "'. --help lists them.\n";
            return error.get_exit_code();
        }
        return app.exit(error);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "screenhost: " << error.what() << '\n';
    return 1;
}

}  // namespace screenhost::cli
