#include <csignal>
#include <iostream>

#include <fmt/format.h>

#include "cli/client/arguments.hpp"
#include "cli/client/stdin.hpp"
#include "cli/commands.hpp"
#include "common/text.hpp"

namespace screenhost::cli {
namespace {

struct ExecOptions {
    std::vector<std::string> words;
    std::optional<std::string> cwd;
    int timeout_s = 3600;
    bool no_secrets = false;
    StdinUse stdin_use = StdinUse::IfGiven;
};

volatile std::sig_atomic_t exec_interrupted = 0;

/// Returns the status that a shell or timeout(1) would report for the command.
int exit_status_of(const Json& exec) {
    if (exec["status"] == "exited") {
        return static_cast<int>(exec["exit_code"].as_int());
    }
    std::cerr << "screenhost: the command's status is " << exec["status"].as_string() << '\n';
    if (exec["status"] == "killed") {
        const int unless_killed = exec["signal"] == "INT" ? SIGINT : SIGTERM;
        return 128 + (exec["signal"] == "KILL" ? SIGKILL : unless_killed);
    }
    return exec["status"] == "timed_out" ? 124 : 125;
}

int run_remotely(const std::string& screen, const ExecOptions& options) {
    constexpr int all_kept_output = 1 << 20;
    Remote remote;
    Json body = Json::object({{"cwd", options.cwd},
                              {"timeout_s", options.timeout_s},
                              {"secrets", !options.no_secrets},
                              {"encoding", "base64"},
                              {"wait_s", 0},
                              {"max_bytes", all_kept_output}});
    if (options.words.size() == 1) {
        body.set("command", options.words.front());
    } else {
        body.set("argv", Json::array_of(options.words, std::identity()));
    }
    const std::string execs = remote.screen_path(screen) + "/exec";
    body.set("stdin", to_base64(read_command_input(options.stdin_use)));
    // The first Ctrl+C interrupts the command. The second ends this program, and the command runs on.
    struct sigaction once {};
    once.sa_handler = [](int /*signal*/) { exec_interrupted = 1; };
    once.sa_flags = SA_RESETHAND;
    sigaction(SIGINT, &once, nullptr);

    for (Json exec = remote.post(execs, body);;) {
        if (exec["output_dropped"].as_bool()) {
            std::cerr
                << "screenhost: some output came too fast to be kept; write it to a file and copy that\n";
        }
        std::cout << from_base64(exec["stdout"].as_string()) << std::flush;
        std::cerr << from_base64(exec["stderr"].as_string());
        const std::string path = execs + "/" + exec["id"].as_string();
        if (!std::cout) {  // The reader of our pipe may have left.
            remote.post(path + "/kill", Json::object());
            return 128 + SIGPIPE;
        }
        if (exec["status"] != "running") {
            return exit_status_of(exec);
        }
        if (exec_interrupted != 0) {
            exec_interrupted = 0;
            remote.post(path + "/kill", Json::object({{"signal", "INT"}}));
        }
        exec = remote.get(
            fmt::format("{}?encoding=base64&until=output&wait_s=1&max_bytes={}&stdout_from={}&stderr_from={}",
                        path, all_kept_output, exec["stdout_next"].as_int(), exec["stderr_next"].as_int()));
    }
}

}  // namespace

// CLI11 would take the remote command's flags for ours, and would read a word in brackets as a list.
std::vector<std::string> take_exec_words(std::vector<std::string>& arguments) {
    if (arguments.empty() || arguments.front() != "exec") {
        return {};
    }
    std::size_t screen = 1;
    while (screen < arguments.size() && arguments[screen].starts_with('-')) {
        const bool has_value = arguments[screen] == "--cwd" || arguments[screen] == "--timeout-s";
        screen += has_value ? 2 : 1;
    }
    const auto rest = arguments.begin() + static_cast<std::ptrdiff_t>(std::min(screen + 1, arguments.size()));
    std::vector<std::string> words(rest != arguments.end() && *rest == "--" ? rest + 1 : rest,
                                   arguments.end());
    arguments.erase(rest, arguments.end());
    return words;
}

void add_exec_command(CLI::App& app, std::vector<std::string> words) {
    CLI::App& command =
        add_screen_command(app, "exec", "Run a command, show its output, and exit as it does");
    const auto options = std::make_shared<ExecOptions>(ExecOptions{std::move(words)});
    command.add_option("--cwd", options->cwd, "The folder to run in");
    command.add_option("--timeout-s", options->timeout_s, "0 for none")->capture_default_str();
    command.add_flag("--no-secrets", options->no_secrets, "Keep the screen's secrets from the command");
    CLI::Option* always = command.add_flag_callback(
        "--stdin", [options] { options->stdin_use = StdinUse::Always; },
        "Wait for the end of stdin, even if it is idle or a terminal");
    command
        .add_flag_callback(
            "-n,--no-stdin", [options] { options->stdin_use = StdinUse::Never; }, "Leave stdin unread")
        ->excludes(always);
    command.footer("After the screen comes one word for the shell, or a program and its arguments.");
    command.callback([options, &command] {
        if (options->words.empty()) {
            throw CLI::RequiredError("A command, after the screen,");
        }
        throw CLI::RuntimeError(run_remotely(screen_of(command), *options));
    });
}

}  // namespace screenhost::cli
