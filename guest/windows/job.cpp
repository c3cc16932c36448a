#include "guest/windows/job.hpp"

namespace screenhost::guest {
namespace {

constexpr std::string_view run_script =
#include "run_script.inc"
    ;

/// Sets the `argv` of a command that has a script, or that is the user's shell.
void run_in_powershell(wire::Command& command, bool on_terminal) {
    std::vector<std::string>& argv = command.argv = {"powershell.exe", "-NoLogo"};
    if (command.script.empty()) {
        return;
    }
    if (!on_terminal) {
        argv.insert(argv.end(), {"-NonInteractive", "-InputFormat", "None"});
    }
    // Pass the script in an environment variable, so it needs no quoting and does not show in process
    // lists. -EncodedCommand is not used because it makes PowerShell write errors as XML.
    command.env.push_back({"SCREENHOST_SCRIPT", command.script});
    argv.insert(argv.end(),
                {"-NoProfile", "-ExecutionPolicy", "Bypass", "-Command", std::string(run_script)});
}

}  // namespace

Job::Job(wire::Command command, const std::optional<wire::PrepareInput>& interaction) {
    try {
        start(command, interaction);
    } catch (const wire::Refusal& refusal) {
        streams_[interaction && interaction->terminal ? 0 : 1].spool.append(std::string(refusal.what()) +
                                                                            "\n");
        finish({.ending = wire::Ending::Exited, .exit_code = 126});
    }
}

void Job::start(wire::Command& command, const std::optional<wire::PrepareInput>& interaction) {
    const User user;
    const std::wstring pipes = LR"(\\.\pipe\screenhost-)" + std::to_wstring(wire::new_nonce()) + L"-";
    input.emplace(pipes + L"0", user.id()).offer(command.input);
    if (!interaction) {
        input->finish();
    }
    if (interaction && interaction->terminal) {
        std::string size = wire::encode(*interaction->terminal);
        sizes.emplace(pipes + L"size", user.id()).offer(size);
    }
    streams_[0].pipe.emplace(pipes + L"1", PIPE_ACCESS_INBOUND, user.id());
    streams_[1].pipe.emplace(pipes + L"2", PIPE_ACCESS_INBOUND, user.id());

    std::vector<std::wstring> arguments{sizes ? L"terminal" : L"launch", pipes,
                                        user.absolute_path(command.cwd)};
    if (command.argv.empty()) {
        run_in_powershell(command, sizes.has_value());
    }
    std::transform(command.argv.begin(), command.argv.end(), std::back_inserter(arguments), wide);
    // Let processes leave the job object. Browsers and installers put their children in job objects of their
    // own, and fail if that is not allowed.
    launcher_ = start_on_desktop(user.token(), arguments, user.environment(command.env),
                                 JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    if (command.timeout_s != 0) {
        timeout_at_ = started_at_ + std::chrono::seconds(command.timeout_s);
    }
}

std::vector<HANDLE> Job::events(bool with_output) const {
    std::vector<HANDLE> events;
    if (!end_) {
        events.push_back(launcher_.handle.get());
    }
    for (const std::optional<Feed>* feed : {&input, &sizes}) {
        if (*feed && (*feed)->event() != nullptr) {
            events.push_back((*feed)->event());
        }
    }
    for (const Stream& stream : streams_) {
        if (stream.pipe && stream.pipe->is_open() && (with_output || end_)) {
            events.push_back(stream.pipe->event());
        }
    }
    return events;
}

void Job::advance(bool with_output) {
    if (Clock::now() >= timeout_at_) {
        kill(wire::Ending::TimedOut);
    }
    const bool exited = !end_ && ::WaitForSingleObject(launcher_.handle.get(), 0) == WAIT_OBJECT_0;
    for (std::optional<Feed>* feed : {&input, &sizes}) {
        if (*feed) {
            (*feed)->advance();
        }
    }
    for (Stream& stream : streams_) {
        // If the command has exited, all its output is already in the pipes. Read only what is there now,
        // since a child process may keep writing forever. Otherwise, collect at most one piece.
        auto waiting = static_cast<std::ptrdiff_t>(exited ? stream.piece.size() + stream.pipe->unread()
                                                          : with_output || end_);
        while (waiting > 0) {
            waiting -= static_cast<std::ptrdiff_t>(collect(stream).value_or(waiting));
        }
    }
    if (exited) {
        DWORD code = 0;
        ::GetExitCodeProcess(launcher_.handle.get(), &code);
        finish(verdict_ ? wire::CommandEnd{.ending = *verdict_, .signal = "KILL"}
                        : wire::CommandEnd{.ending = wire::Ending::Exited, .exit_code = code});
    }
}

std::optional<std::size_t> Job::collect(Stream& stream) {
    const std::optional<std::size_t> count = stream.pipe ? stream.pipe->result() : std::nullopt;
    if (count) {
        stream.spool.append({stream.piece.data(), end_ ? 0 : *count});
        stream.is_connected = true;
        stream.pipe->begin_read(stream.piece);
    }
    return count;
}

void Job::kill(wire::Ending verdict) {
    timeout_at_ = Reporter::never;
    if (!end_) {
        verdict_ = verdict_.value_or(verdict);
        ::TerminateJobObject(launcher_.job.get(), 1);
    }
}

void Job::finish(wire::CommandEnd end) {
    end.duration_ms = std::chrono::round<std::chrono::milliseconds>(Clock::now() - started_at_).count();
    end_ = std::move(end);
    timeout_at_ = Reporter::never;
    input.reset();
    sizes.reset();
    for (Stream& stream : streams_) {
        if (!stream.is_connected) {
            stream.pipe.reset();
        }
    }
}

}  // namespace screenhost::guest
