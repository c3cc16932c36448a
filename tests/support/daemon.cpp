#include "tests/support/daemon.hpp"

#include <algorithm>
#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "common/system/fd.hpp"
#include "common/system/process.hpp"

namespace screenhost::test {

int spawn(std::vector<std::string> argv, const std::filesystem::path& out, const std::filesystem::path& log) {
    argv.insert(argv.begin(), "/usr/bin/env");
    std::vector<char*> arguments(argv.size() + 1);
    std::transform(argv.begin(), argv.end(), arguments.begin(),
                   [](std::string& argument) { return argument.data(); });
    const Fd out_file = open_file(out, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
    const Fd log_file = open_file(log, O_WRONLY | O_CREAT | O_APPEND);
    const int pid = ::fork();
    if (pid == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
        ::dup2(out_file.get(), STDOUT_FILENO);
        ::dup2(log_file.get(), STDERR_FILENO);
        ::execv(arguments[0], arguments.data());
        ::_exit(127);
    }
    return pid;
}

Daemon::~Daemon() {
    ::kill(pid, SIGKILL);
    ::waitpid(pid, nullptr, 0);
}

void write_site(const std::filesystem::path& folder, int etcd_members,
                const std::vector<std::string>& hosts) {
    std::vector<std::string> argv{
        "env",        "-C",   SCREENHOST_SOURCE_DIR,       "/usr/bin/python3", "-B", "-m",
        "bench.site", folder, std::to_string(etcd_members)};
    argv.insert(argv.end(), hosts.begin(), hosts.end());
    run_checked(argv);
    // Other tests write gigabytes to this disk, and a flush that waits behind them would cost the quorum.
    for (const std::string& host : hosts) {
        write_all(open_file(folder / host.substr(0, host.find(',')) / "etcd.yml", O_WRONLY | O_APPEND),
                  "unsafe-no-fsync: true\n");
    }
}

}  // namespace screenhost::test
