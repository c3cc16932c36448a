#include "guest/linux/helper/wrapper.hpp"

#include <algorithm>

#include <poll.h>

#include "common/socket.hpp"
#include "guest/linux/helper/cgroup.hpp"
#include "guest/linux/helper/channel.hpp"
#include "guest/linux/helper/job.hpp"
#include "guest/linux/helper/places.hpp"

namespace screenhost::guest {
namespace {

using namespace std::chrono_literals;

/// Output waits this long for more, or for the end. It also caps what a flood costs the host.
constexpr auto news_delay = 15ms;
constexpr auto keep_unread_for = 24h;

class Wrapper {
public:
    Wrapper(const std::string& id, Fd listener, Channel daemon, Job job)
        : id_(id),
          listener_(std::move(listener)),
          daemon_(std::move(daemon)),
          job_(std::move(job)),
          wanted_(wire::FollowCommand{}) {}

    void run() {
        obey_daemon();
        while (listener_ || !job_.idle()) {
            report();
            wait_and_handle();
            job_.check_alarms();
            if (Job::Clock::now() >= forget_at_) {
                ::unlink(places::command_socket(id_).c_str());
                forget();
            }
        }
    }

private:
    void wait_and_handle() {
        std::array<pollfd, 5> watched{{{job_.out().pipe.get(), POLLIN, 0},
                                       {job_.err().pipe.get(), POLLIN, 0},
                                       {job_.exit_descriptor(), POLLIN, 0},
                                       {daemon_ ? daemon_->descriptor() : -1, POLLIN, 0},
                                       {listener_.get(), POLLIN, 0}}};
        const auto now = Job::Clock::now();
        const auto until = std::max(now, std::min({job_.next_alarm(), report_at_, forget_at_, now + 1h}));
        ::poll(watched.data(), watched.size(),
               static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(until - now).count()));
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
                wanted_.reset();
            }
        } else if (watched[4].revents != 0) {
            daemon_.emplace(Fd(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
        }
    }

    void obey_daemon() {
        while (const auto frame = daemon_->next()) {
            if (frame->is<wire::FollowCommand>()) {
                wanted_ = frame->as<wire::FollowCommand>();
            } else if (frame->is<wire::KillCommand>()) {
                job_.kill(frame->as<wire::KillCommand>().signal);
            } else if (frame->is<wire::ForgetCommand>()) {
                forget();
            }
        }
    }

    void forget() {
        listener_ = Fd();
        wanted_.reset();
        forget_at_ = Job::never;
    }

    void report() {
        const Spool& out = job_.out().spool;
        const Spool& err = job_.err().spool;
        const auto now = Job::Clock::now();
        if (job_.end() && listener_) {
            forget_at_ = std::min(forget_at_, now + keep_unread_for);
        }
        if (!wanted_ || !daemon_ ||
            (!job_.end() && out.total() <= wanted_->out_from && err.total() <= wanted_->err_from)) {
            report_at_ = Job::never;
            return;
        }
        report_at_ = std::min(report_at_, now + news_delay);
        if (!job_.end() && now < report_at_) {
            return;
        }
        wire::CommandNews news{id_, out.read(wanted_->out_from, wire::max_news_output),
                               err.read(wanted_->err_from, wire::max_news_output)};
        if (news.out.offset + news.out.bytes.size() == out.total() &&
            news.err.offset + news.err.bytes.size() == err.total()) {
            news.end = job_.end();
        }
        daemon_->send(news);
        wanted_.reset();
        report_at_ = Job::never;
    }

    std::string id_;
    /// Closed once the command is forgotten.
    Fd listener_;
    std::optional<Channel> daemon_;
    Job job_;
    std::optional<wire::FollowCommand> wanted_;
    Job::Clock::time_point report_at_ = Job::never;
    Job::Clock::time_point forget_at_ = Job::never;
};

/// Nothing if the command was withdrawn, or another wrapper has had it.
std::optional<Job> claim_and_start(Channel& daemon, const std::string& id) {
    std::string command;
    daemon.send(Claim{id});
    while (daemon.receive()) {
        while (const auto frame = daemon.next()) {
            if (frame->is<Launch>()) {
                auto launch = frame->as<Launch>();
                detach_into(launch.cgroups);
                return Job(std::move(launch.session), wire::decode<wire::Command>(command));
            }
            command += frame->as<wire::PrepareCommand>().piece;
        }
    }
    return std::nullopt;
}

}  // namespace

int run_wrapper(const std::string& id) {
    const std::string path = places::command_socket(id);
    Fd listener = listen_at(path);
    if (!listener) {
        return 1;
    }
    Channel daemon(unix_socket(::connect, places::daemon_socket));
    std::optional<Job> job = claim_and_start(daemon, id);
    if (!job) {
        ::unlink(path.c_str());
        return 1;
    }
    Wrapper(id, std::move(listener), std::move(daemon), std::move(*job)).run();
    return 0;
}

}  // namespace screenhost::guest
