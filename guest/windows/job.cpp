#include "guest/windows/job.hpp"

namespace screenhost::guest {
namespace {

constexpr std::string_view run_script =
#include "run_script.inc"
    ;

}  // namespace

Job::Job(wire::Command command) : input_(std::move(command.input)) {
    try {
        start(command);
    } catch (const wire::Refusal& refusal) {
        streams_[1].spool.append(std::string(refusal.what()) + "\n");
        finish({.ending = wire::Ending::Exited, .exit_code = 126});
    }
}

void Job::start(wire::Command& command) {
    const User user;
    const std::wstring pipes = LR"(\\.\pipe\screenhost-)" + std::to_wstring(wire::new_nonce()) + L"-";
    input_pipe_.emplace(pipes + L"0", PIPE_ACCESS_OUTBOUND, user.id());
    streams_[0].pipe.emplace(pipes + L"1", PIPE_ACCESS_INBOUND, user.id());
    streams_[1].pipe.emplace(pipes + L"2", PIPE_ACCESS_INBOUND, user.id());

    if (command.argv.empty()) {
        // Pass the script in an environment variable, so it needs no quoting and does not show in process
        // lists. -EncodedCommand is not used because it makes PowerShell write errors as XML.
        command.env.push_back({"SCREENHOST_SCRIPT", command.script});
        command.argv = {
            "powershell.exe", "-NoLogo",      "-NoProfile", "-NonInteractive", "-ExecutionPolicy",
            "Bypass",         "-InputFormat", "None",       "-Command",        std::string(run_script)};
    }
    std::vector<std::wstring> arguments{L"launch", pipes, user.absolute_path(command.cwd)};
    std::transform(command.argv.begin(), command.argv.end(), std::back_inserter(arguments), wide);
    // Let processes leave the job object. Browsers and installers put their children in job objects of their
    // own, and fail if that is not allowed.
    launcher_ = start_on_desktop(user.token(), arguments, user.environment(command.env),
                                 JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    if (command.timeout_s != 0) {
        timeout_at_ = started_at_ + std::chrono::seconds(command.timeout_s);
    }
}

std::vector<HANDLE> Job::events() const {
    std::vector<HANDLE> events;
    if (!end_) {
        events.push_back(launcher_.handle.get());
    }
    for (const std::optional<Pipe>* pipe : {&input_pipe_, &streams_[0].pipe, &streams_[1].pipe}) {
        if (*pipe && (*pipe)->is_open()) {
            events.push_back((*pipe)->event());
        }
    }
    return events;
}

void Job::advance() {
    if (Clock::now() >= timeout_at_) {
        kill(wire::Ending::TimedOut);
    }
    const bool exited = !end_ && ::WaitForSingleObject(launcher_.handle.get(), 0) == WAIT_OBJECT_0;
    feed();
    for (Stream& stream : streams_) {
        // If the command has exited, all its output is already in the pipes. Read only what is there now,
        // since a child process may keep writing forever. Otherwise, collect at most one piece.
        auto waiting = static_cast<std::ptrdiff_t>(exited ? stream.piece.size() + stream.pipe->unread() : 1);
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

void Job::feed() {
    if (!input_pipe_ || !input_pipe_->result()) {
        return;
    }
    if (std::exchange(input_is_sent_, true) || input_.empty()) {
        input_pipe_.reset();
    } else {
        input_pipe_->begin_write(input_);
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
    input_pipe_.reset();
    for (Stream& stream : streams_) {
        if (!stream.is_connected) {
            stream.pipe.reset();
        }
    }
}

}  // namespace screenhost::guest
