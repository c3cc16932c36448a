#include <csignal>
#include <iostream>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/commands.hpp"
#include "common/log.hpp"

namespace screenhost::cli {
namespace {

/// For `exec` and `shell`, removes the remote command's words from `arguments` and returns them. They bypass
/// CLI11, which would parse their flags as ours and a word in brackets as a list.
std::vector<std::string> take_remote_command(std::vector<std::string>& arguments) {
    if (arguments.empty() || (arguments.front() != "exec" && arguments.front() != "shell")) {
        return {};
    }
    std::size_t next = 1;
    const auto skip_flags = [&] {
        while (next < arguments.size() && arguments[next].starts_with('-') && arguments[next] != "--") {
            const std::string& flag = arguments[next];
            next += flag == "--cwd" || flag == "--timeout-s" || flag == "--attach" ? 2 : 1;
        }
    };
    skip_flags();
    // This skips the screen's name.
    next += next < arguments.size() && arguments[next] == "--" ? 2 : 1;
    if (arguments.front() == "shell") {
        skip_flags();
    }
    const auto rest = arguments.begin() + static_cast<std::ptrdiff_t>(std::min(next, arguments.size()));
    std::vector<std::string> words(rest != arguments.end() && *rest == "--" ? rest + 1 : rest,
                                   arguments.end());
    arguments.erase(rest, arguments.end());
    return words;
}

}  // namespace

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
    const std::vector<std::string> remote_command = take_remote_command(arguments);
    add_exec_command(app, remote_command);
    add_shell_command(app, remote_command);
    add_copy_command(app);
    add_forward_command(app);
    add_port_commands(app);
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
