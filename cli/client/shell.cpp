#include "cli/client/arguments.hpp"
#include "cli/client/streams/command_stream.hpp"
#include "cli/client/streams/signal_watch.hpp"
#include "cli/client/streams/terminal.hpp"
#include "cli/commands.hpp"

namespace screenhost::cli {
namespace {

struct ShellOptions {
    std::vector<std::string> words;
    std::optional<std::string> cwd;
    std::optional<std::string> attach;
    bool no_secrets = false;
    bool always_tty = false;
};

/// Starts the command, and returns its description. As with ssh, it gets a terminal only if we have one, so
/// that piped bytes reach it unchanged.
Json start_shell(Remote& remote, const std::string& screen, const ShellOptions& options) {
    Json body = Json::object(
        {{"cwd", options.cwd}, {"timeout_s", 0}, {"secrets", !options.no_secrets}, {"wait_s", 0}});
    set_command(body, options.words);
    if (options.always_tty || ::isatty(STDIN_FILENO) != 0) {
        const Size size = terminal_size();
        body.set("tty", Json::object({{"cols", size.width}, {"rows", size.height}}));
    } else {
        body.set("stdin_open", true);
        if (options.words.empty()) {
            body.set("argv", remote.get(screen)["os"] == "windows"
                                 ? Json::array({"powershell", "-NoLogo", "-Command", "-"})
                                 : Json::array({"bash", "-l"}));
        }
    }
    return remote.post(screen + "/exec", body);
}

/// Joins our stdin, stdout and terminal to one remote command.
class ShellSession {
public:
    ShellSession(Remote& remote, const std::string& screen, const Json& exec, CommandStream::Origin origin)
        : takes_input_(exec["stdin_open"].as_bool() && exec["status"] == "running"),
          has_tty_(exec["tty"].as_bool()),
          is_interactive_(has_tty_ && ::isatty(STDIN_FILENO) != 0),
          is_ours_(origin == CommandStream::Origin::StartedHere),
          stream_(remote, screen + "/exec/" + exec["id"].as_string(),
                  has_tty_ ? CommandStream::Input::Keys : CommandStream::Input::Data, origin) {}

    int run() {
        const SignalWatch signals({SIGWINCH, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM},
                                  [this](int signal) { on_signal(signal); });
        set_up_terminal();
        const int status = stream_.run([this](const std::stop_token& stop) {
            is_interactive_ ? send_keys(stop) : send_piped_input(stop);
        });
        stream_.has_exited() ? terminal_.restore() : terminal_.reset();
        return status;
    }

private:
    void set_up_terminal() {
        if (is_interactive_) {
            terminal_.make_raw();
            stream_.resize(terminal_size());
        }
    }

    void on_signal(int signal) {
        if (signal == SIGWINCH || signal == SIGCONT) {
            // While we were stopped, the local shell may have changed the terminal's mode.
            set_up_terminal();
        } else {
            hang_up(signal);
        }
    }

    /// A shell has no time limit, so one that nobody ended would run for as long as its screen.
    [[noreturn]] void hang_up(int signal) {
        terminal_.reset();
        if (is_ours_) {
            stream_.kill(signal == SIGINT && !has_tty_ ? "INT" : "TERM");
        }
        die_of(signal);
    }

    void send_keys(const std::stop_token& stop) {
        LocalInput keyboard(STDIN_FILENO);
        EscapeKeys escape;
        while (const std::optional<std::string> typed = read_keys(keyboard, stop)) {
            const std::optional<std::string> keys = escape.filter(*typed);
            if (!keys) {
                terminal_.reset();
                print_notice("the command goes on; " + stream_.how_to_attach());
                // The main thread may be stuck connecting to a server that does not answer.
                std::_Exit(0);
            }
            stream_.send_input(*keys);
        }
    }

    /// A raw terminal's input ends or fails only when it has hung up.
    std::optional<std::string> read_keys(LocalInput& keyboard, const std::stop_token& stop) {
        try {
            if (std::optional<std::string> typed = keyboard.read(stop); typed != "") {
                return typed;
            }
        } catch (const Error&) {
            hang_up(SIGHUP);
        }
        hang_up(SIGHUP);
    }

    void send_piped_input(const std::stop_token& stop) {
        LocalInput input(STDIN_FILENO);
        // On a terminal, the end of the input is Ctrl+D, which would end someone else's shell.
        if (takes_input_ && stream_.send_input_from(input, stop) && (is_ours_ || !has_tty_)) {
            stream_.end_input();
        }
    }

    const bool takes_input_;
    const bool has_tty_;
    const bool is_interactive_;
    const bool is_ours_;
    TerminalMode terminal_;
    CommandStream stream_;
};

}  // namespace

void add_shell_command(CLI::App& app, std::vector<std::string> words) {
    CLI::App& command =
        add_screen_command(app, "shell", "Open a terminal with a shell or a command, and exit as it does");
    const auto options = std::make_shared<ShellOptions>(ShellOptions{std::move(words)});
    CLI::Option* attach =
        command.add_option("--attach", options->attach, "Join a running command, by its id");
    command.add_option("--cwd", options->cwd, "The folder to start in")->excludes(attach);
    command.add_flag("--no-secrets", options->no_secrets, "Keep the screen's secrets from the command")
        ->excludes(attach);
    command.add_flag("-t,--tty", options->always_tty, "Give the command a terminal even if stdin is none")
        ->excludes(attach);
    command.footer(
        "After the screen can come one word for the shell, or a program and its arguments.\n"
        "To leave it running, press Enter and type ~.");
    on_screen(command, [options](Remote& remote, const std::string& screen) {
        if (options->attach && !options->words.empty()) {
            throw CLI::ValidationError("Give a command or --attach, and not both.");
        }
        const Json exec = options->attach ? remote.get(screen + "/exec/" + percent_encode(*options->attach))
                                          : start_shell(remote, screen, *options);
        using enum CommandStream::Origin;
        throw CLI::RuntimeError(
            ShellSession(remote, screen, exec, options->attach ? Attached : StartedHere).run());
    });
}

}  // namespace screenhost::cli
