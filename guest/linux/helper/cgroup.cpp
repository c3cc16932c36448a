#include "guest/linux/helper/cgroup.hpp"

#include <csignal>

#include <fcntl.h>
#include <linux/sched.h>
#include <sys/syscall.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// Being born in a group is much quicker than moving there, which waits for every CPU. Needs Linux 5.7.
long fork_into(const std::string& cgroup) {
    const Fd folder(::open(cgroup.c_str(), O_PATH | O_CLOEXEC));
    clone_args arguments{.flags = CLONE_INTO_CGROUP,
                         .exit_signal = SIGCHLD,
                         .cgroup = static_cast<std::uint64_t>(folder.get())};
    return ::syscall(SYS_clone3, &arguments, sizeof arguments);
}

}  // namespace

std::vector<std::string> own_cgroups() {
    // The last line is "0::PATH", or on old systems "1:name=systemd:PATH".
    std::string text = read_small_file("/proc/self/cgroup");
    text = text.substr(text.rfind(':') + 1);
    const std::string path = text.substr(0, text.find('\n'));
    std::vector<std::string> folders;
    for (const char* root : {"/sys/fs/cgroup", "/sys/fs/cgroup/unified", "/sys/fs/cgroup/systemd"}) {
        if (::access((root + path + "/cgroup.procs").c_str(), W_OK) == 0) {
            folders.push_back(root + path);
        }
    }
    return folders;
}

void detach_into(const std::vector<std::string>& cgroups) {
    long child = cgroups.size() == 1 ? fork_into(cgroups.front()) : -1;
    if (child < 0) {
        for (const std::string& cgroup : cgroups) {
            write_fully(Fd(::open((cgroup + "/cgroup.procs").c_str(), O_WRONLY | O_CLOEXEC)), "0");
        }
        child = ::fork();
    }
    if (child > 0) {
        ::_exit(0);
    }
    ::setsid();
}

}  // namespace screenhost::guest
