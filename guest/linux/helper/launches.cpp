#include "guest/linux/helper/launches.hpp"

#include <algorithm>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "guest/linux/helper/commands/spawn.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// Turns a wait status into the exit code that a shell would report.
int exit_code_of(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int await_exit(pid_t pid) {
    int status = 0;
    TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0));
    return exit_code_of(status);
}

}  // namespace

bool LaunchService::Started::has_ended() const {
    return exit_code.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

LaunchService::LaunchService(Server& server, SessionFinder& sessions) : sessions_(sessions), lane_(server) {
    lane_.handle<wire::ListApps>([this](wire::ListApps) { return list(); });
    lane_.handle<wire::LaunchApp>([this](const wire::LaunchApp& request) {
        launch(request);
        return wire::Done{};
    });
    lane_.handle<wire::FollowLaunch>([this](const wire::FollowLaunch& request) { return follow(request); });
}

std::vector<wire::App> LaunchService::list() const {
    std::vector<wire::App> apps;
    for (auto& [id, entry] : read_menu(sessions_.current())) {
        apps.push_back(std::move(entry.app));
    }
    apps.resize(std::min(apps.size(), wire::max_apps));
    return apps;
}

void LaunchService::launch(const wire::LaunchApp& request) {
    const UserSession session = sessions_.current();
    const auto found = read_menu(session).extract(request.id);
    if (!found) {
        throw wire::Refusal(wire::Fault::Invalid, "That application is no longer installed.");
    }
    const MenuEntry& entry = found.mapped();
    const std::string script = R"([ -z "$0" ] || cd "$0"; exec )" + entry.command + R"( "$@")";
    const Fd nothing(checked(::open("/dev/null", O_RDWR | O_CLOEXEC), "Cannot open /dev/null"));
    Program program{.argv = {places::helper, "adopt", "/bin/sh", "-c", script, entry.folder},
                    .cwd = session.user.home,
                    .descriptors = {nothing.get(), nothing.get(), nothing.get()},
                    .oom_score = oom_score::application};
    program.argv.insert(program.argv.end(), request.arguments.begin(), request.arguments.end());
    const pid_t adopter = spawn(session, program);
    std::erase_if(started_, [](const Started& earlier) { return earlier.has_ended(); });
    started_.push_back({request.id, adopter, std::async(std::launch::async, await_exit, adopter)});
}

wire::LaunchState LaunchService::follow(const wire::FollowLaunch& request) const {
    const auto last = std::find_if(started_.rbegin(), started_.rend(),
                                   [&](const Started& each) { return each.app == request.id; });
    if (last == started_.rend()) {
        return {};
    }
    if (last->has_ended()) {
        return {.exit_code = last->exit_code.get()};
    }
    const std::vector<pid_t> descendants = descendants_of(last->adopter);
    return {.pids = {descendants.begin(), descendants.end()}};
}

int adopt(char** argv) {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t program = 0;
    if (const int error = ::posix_spawn(&program, argv[0], nullptr, nullptr, argv, environ); error != 0) {
        throw system_refusal("Cannot start the application", error);
    }
    int exit_code = 0;
    int status = 0;
    for (pid_t ended = 0; (ended = TEMP_FAILURE_RETRY(::wait(&status))) > 0;) {
        exit_code = ended == program ? exit_code_of(status) : exit_code;
    }
    return exit_code;
}

}  // namespace screenhost::guest
