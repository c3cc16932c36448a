#include <csignal>
#include <iostream>

#include <fmt/format.h>

#include "cli/client/arguments.hpp"
#include "cli/client/streams/command_input.hpp"
#include "cli/client/streams/command_stream.hpp"
#include "cli/client/streams/signal_watch.hpp"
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

constexpr int all_kept_output = 1 << 20;

volatile std::sig_atomic_t exec_interrupted = 0;

/// Starts a command whose whole input is in `body`, and polls for its output.
int run_by_polling(Remote& remote, const std::string& execs, const Json& body) {
    // The first Ctrl+C interrupts the remote command. A second ends this program and leaves it running.
    struct sigaction once{};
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
        if (!std::cout) {  // Our stdout may be a pipe whose reader has exited.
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

/// Starts a command whose input stays open, and streams its input and output.
int run_by_streaming(Remote& remote, const std::string& execs, const Json& body, CommandInput& input) {
    CommandStream stream(remote, execs + "/" + remote.post(execs, body)["id"].as_string(),
                         CommandStream::Input::Data, CommandStream::Origin::StartedHere);
    // As when polling, the first Ctrl+C interrupts the remote command, and a second ends this program.
    const SignalWatch signals({SIGINT, SIGTERM, SIGHUP}, [&stream, is_first = true](int signal) mutable {
        // Otherwise the command would wait for the rest of its input until its timeout.
        if (signal != SIGINT && !stream.has_sent_all_input()) {
            stream.kill("TERM");
        }
        if (signal != SIGINT || !std::exchange(is_first, false)) {
            die_of(signal);
        }
        stream.kill("INT");
    });
    return stream.run([&](const std::stop_token& stop) {
        stream.send_input(input.beginning);
        if (stream.send_input_from(*input.rest, stop)) {
            stream.end_input();
        }
    });
}

int run_remotely(const std::string& screen, const ExecOptions& options) {
    Remote remote;
    Json body = Json::object({{"cwd", options.cwd},
                              {"timeout_s", options.timeout_s},
                              {"secrets", !options.no_secrets},
                              {"encoding", "base64"},
                              {"wait_s", 0},
                              {"max_bytes", all_kept_output}});
    set_command(body, options.words);
    const std::string execs = remote.screen_path(screen) + "/exec";
    CommandInput input(options.stdin_use);
    return input.rest ? run_by_streaming(remote, execs, body.set("stdin_open", true), input)
                      : run_by_polling(remote, execs, body.set("stdin", to_base64(input.beginning)));
}

}  // namespace

void add_exec_command(CLI::App& app, std::vector<std::string> words) {
    CLI::App& command =
        add_screen_command(app, "exec", "Run a command, show its output, and exit as it does");
    const auto options = std::make_shared<ExecOptions>(ExecOptions{std::move(words)});
    command.add_option("--cwd", options->cwd, "The folder to run in");
    command.add_option("--timeout-s", options->timeout_s, "0 for none")->capture_default_str();
    command.add_flag("--no-secrets", options->no_secrets, "Keep the screen's secrets from the command");
    CLI::Option* always = command.add_flag_callback(
        "--stdin", [options] { options->stdin_use = StdinUse::Always; },
        "Pass stdin on, even if it is idle or a terminal");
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
