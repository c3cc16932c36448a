#include "guest/linux/helper/commands/wrapper.hpp"

#include <poll.h>

#include "common/system/socket.hpp"
#include "guest/core/reporter.hpp"
#include "guest/linux/helper/commands/cgroup.hpp"
#include "guest/linux/helper/commands/job.hpp"
#include "guest/linux/helper/commands/wrapper_link.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/processes.hpp"

namespace screenhost::guest {
namespace {

class Wrapper {
public:
    Wrapper(const std::string& id, Fd listener, WrapperLink daemon, Job job)
        : id_(id),
          listener_(std::move(listener)),
          daemon_(std::move(daemon)),
          job_(std::move(job)),
          reporter_(id) {
        if (job_.is_interactive()) {
            reporter_.make_interactive();
        }
    }

    void run() {
        obey_daemon();
        while (listener_ || !job_.idle()) {
            report();
            wait_and_handle();
            job_.check_alarms();
            if (reporter_.has_lapsed()) {
                ::unlink(places::command_socket(id_).c_str());
                forget();
            }
        }
    }

private:
    void wait_and_handle() {
        const bool waits_for_host =
            !job_.end() && reporter_.is_ahead_of_host(job_.out().spool, job_.err().spool);
        std::array<pollfd, 6> watched{{{waits_for_host ? -1 : job_.out().pipe.get(), POLLIN, 0},
                                       {waits_for_host ? -1 : job_.err().pipe.get(), POLLIN, 0},
                                       {job_.exit_descriptor(), POLLIN, 0},
                                       {daemon_ ? daemon_->descriptor() : -1, POLLIN, 0},
                                       {listener_.get(), POLLIN, 0},
                                       {job_.input().listener(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(),
               static_cast<int>(reporter_.patience(job_.next_alarm()).count()));
        for (const std::size_t stream : {0, 1}) {
            if (watched.at(stream).revents != 0) {
                job_.collect(stream);
            }
        }
        if (watched[2].revents != 0) {
            job_.check_exit();
        }
        if (watched[3].revents != 0) {
            if (daemon_->receive()) {
                obey_daemon();
            } else {
                daemon_.reset();
                reporter_.want(std::nullopt);
            }
        } else if (watched[4].revents != 0) {
            daemon_.emplace(Fd(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
        }
        if (watched[5].revents != 0) {
            job_.input().lend();
        }
    }

    void obey_daemon() {
        while (const auto frame = daemon_->next()) {
            if (frame->is<wire::FollowCommand>()) {
                reporter_.want(frame->as<wire::FollowCommand>());
            } else if (frame->is<wire::AwaitCommandStop>()) {
                reporter_.await_stop();
            } else if (frame->is<wire::KillCommand>()) {
                job_.kill(frame->as<wire::KillCommand>().signal);
            } else if (frame->is<wire::CloseCommandInput>()) {
                job_.input().close();
            } else if (frame->is<HostLeft>()) {
                reporter_.want(std::nullopt);
            } else if (frame->is<wire::ForgetCommand>()) {
                forget();
            }
        }
    }

    void forget() {
        listener_ = Fd();
        reporter_.forget();
    }

    void report() {
        if (const auto news = reporter_.news(job_.out().spool, job_.err().spool, job_.end());
            news && daemon_) {
            if (news->end && job_.ran_out_of_memory()) {
                daemon_->send(wire::MemoryRanOut{id_});
            }
            daemon_->send(*news);
        }
    }

    std::string id_;
    /// The socket on which a daemon can reconnect. Closed at ForgetCommand, or a day after the command ends.
    Fd listener_;
    std::optional<WrapperLink> daemon_;
    Job job_;
    Reporter reporter_;
};

/// Returns nothing if the command was withdrawn, or if another wrapper has claimed it.
std::optional<Job> claim_and_start(WrapperLink& daemon, const std::string& id, bool interactive) {
    std::string command;
    std::optional<wire::PrepareInput> input;
    // Listen before the claim: the host may send input as soon as it hears that the command has started.
    OpenInput open_input;
    if (interactive) {
        open_input.listen(id);
    }
    daemon.send(Claim{id});
    while (daemon.receive()) {
        while (const auto frame = daemon.next()) {
            if (frame->is<Launch>()) {
                auto launch = frame->as<Launch>();
                const std::optional<std::string> own = make_command_cgroup(id);
                detach_into(own ? std::vector{*own} : launch.cgroups);
                // The wrapper must survive when memory runs out, so that it can report what happened.
                set_oom_score(::getpid(), oom_score::helper);
                return Job(id, std::move(launch.session), wire::decode<wire::Command>(command), input,
                           std::move(open_input));
            }
            if (frame->is<wire::PrepareInput>()) {
                input = frame->as<wire::PrepareInput>();
            } else {
                command += frame->as<wire::PrepareCommand>().piece;
            }
        }
    }
    open_input.close();
    return std::nullopt;
}

}  // namespace

int run_wrapper(const std::string& id, bool interactive) {
    const std::string path = places::command_socket(id);
    Fd listener = listen_at(path);
    if (!listener) {
        return 1;
    }
    WrapperLink daemon(unix_socket(::connect, places::daemon_socket));
    std::optional<Job> job = claim_and_start(daemon, id, interactive);
    if (!job) {
        ::unlink(path.c_str());
        return 1;
    }
    Wrapper(id, std::move(listener), std::move(daemon), std::move(*job)).run();
    sweep_command_cgroups();
    return 0;
}

}  // namespace screenhost::guest
