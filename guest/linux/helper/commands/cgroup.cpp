#include "guest/linux/helper/commands/cgroup.hpp"

#include <csignal>

#include <fcntl.h>
#include <linux/sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "guest/linux/folder.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

/// The parent of the commands' control groups. It is outside the helper's systemd unit, since systemd cannot
/// restart a service whose group has controllers enabled for its subgroups.
constexpr const char* command_cgroups = "/sys/fs/cgroup/screenhost-commands";

std::string command_cgroup(const std::string& id) {
    return command_cgroups + ("/" + id);
}

/// Like fork(), but the child starts in the control group. Needs Linux 5.7. This is much quicker than moving
/// a process into the group, which waits for every CPU.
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

void prepare_command_cgroups() {
    if (::access("/sys/fs/cgroup/cgroup.controllers", F_OK) == 0) {
        ::mkdir(command_cgroups, 0755);
        write_fully(Fd(::open(command_cgroup("cgroup.subtree_control").c_str(), O_WRONLY | O_CLOEXEC)),
                    "+memory");
    }
}

std::optional<std::string> make_command_cgroup(const std::string& id) {
    const std::string folder = command_cgroup(id);
    return ::mkdir(folder.c_str(), 0755) == 0 ? std::optional(folder) : std::nullopt;
}

int count_oom_kills(const std::string& id) {
    constexpr std::string_view label = "\noom_kill ";
    const std::string events = read_small_file(command_cgroup(id) + "/memory.events");
    const std::size_t at = events.find(label);
    return at == std::string::npos ? 0 : std::stoi(events.substr(at + label.size()));
}

void sweep_command_cgroups() {
    if (::access(command_cgroups, F_OK) != 0) {
        return;
    }
    for_each_entry(command_cgroups, [](const dirent& entry) {
        // Skip a group whose command still has its socket. rmdir() fails on a group with processes in it, but
        // a new command's group is empty for a moment and would be removed.
        if (entry.d_type == DT_DIR && ::access(places::command_socket(entry.d_name).c_str(), F_OK) != 0) {
            ::rmdir(command_cgroup(entry.d_name).c_str());
        }
    });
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
