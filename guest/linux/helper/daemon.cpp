#include "guest/linux/helper/daemon.hpp"

#include <csignal>
#include <cstdio>

#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "guest/core/file_service.hpp"
#include "guest/core/folder_service.hpp"
#include "guest/linux/folder.hpp"
#include "guest/linux/helper/commands/cgroup.hpp"
#include "guest/linux/helper/commands/command_service.hpp"
#include "guest/linux/helper/commands/out_of_memory.hpp"
#include "guest/linux/helper/commands/spawn.hpp"
#include "guest/linux/helper/files/linux_disk.hpp"
#include "guest/linux/helper/files/staged_file.hpp"
#include "guest/linux/helper/files/user_files.hpp"
#include "guest/linux/helper/identity.hpp"
#include "guest/linux/helper/launches.hpp"
#include "guest/linux/helper/loopback.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/serial_port.hpp"
#include "guest/linux/system.hpp"
#include "guest/wire/helper.hpp"

namespace screenhost::guest {
namespace {

using namespace std::chrono_literals;

/// Opens a virtio-serial port. Only one process can have it open, so this also keeps out a second daemon.
Fd open_port(const std::string& name) {
    const std::string failure = "Cannot open the port " + name;
    return Fd(checked(::open(("/dev/virtio-ports/" + name).c_str(), O_RDWR | O_CLOEXEC), failure.c_str()));
}

/// Runs the desktop process until it ends, and returns its wait status. Returns 0 at once if nobody is signed
/// in.
int run_desktop_process(SessionFinder& sessions) {
    int status = 0;
    const UserSession session = sessions.current();
    if (session.has_display) {
        static_assert(desktop_port_fd == 3);
        const Fd port = open_port("org.screenhost.desktop.0");
        const pid_t pid =
            spawn(session, {.argv = {places::desktop_program},
                            .cwd = "/",
                            .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, port.get()},
                            .dies_with_caller = true});
        TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0));
    }
    return status;
}

[[noreturn]] void keep_desktop_process(SessionFinder& sessions) {
    // The time between restarts. It grows while the process keeps failing right after it starts, so that the
    // failures do not fill the guest's log.
    std::chrono::seconds interval = 1s;
    for (;;) {
        const auto started = std::chrono::steady_clock::now();
        bool failed = true;
        try {
            failed = WEXITSTATUS(run_desktop_process(sessions)) != 0;
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
        }
        const bool brief = std::chrono::steady_clock::now() < started + 10s;
        interval = failed && brief ? std::min(interval + 1s, 10s) : 1s;
        // The loop polls, since no event announces a sign-in on every kind of desktop.
        std::this_thread::sleep_until(started + interval);
    }
}

// The loop polls, since the session starts its services on demand and no event announces a new service.
[[noreturn]] void keep_session_services() {
    for (;;) {
        try {
            spare_session_services();
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
        }
        std::this_thread::sleep_for(20s);
    }
}

/// Makes Linux's khugepaged run once a day instead of every 10 seconds, unless the image has set its own
/// interval. khugepaged copies memory into huge pages. In a VM restored from saved state, each copy turns 2
/// MiB that was shared with other VMs into private memory. New allocations still get huge pages.
void slow_down_khugepaged() {
    constexpr const char* interval_ms = "/sys/kernel/mm/transparent_hugepage/khugepaged/scan_sleep_millisecs";
    if (read_small_file(interval_ms) == "10000\n") {
        write_fully(Fd(::open(interval_ms, O_WRONLY | O_CLOEXEC)), "86400000");
    }
}

void answer_state_requests(Server& server, const std::string& boot_id) {
    const std::string version = name_in_folder(parent_of(link_target("/proc/self/exe")));
    server.handle<wire::DescribeHelper>([version, boot_id](wire::DescribeHelper) {
        return wire::HelperState{version, boot_id, ::access(places::ready_mark, F_OK) == 0};
    });
    server.handle<wire::MarkDesktopReady>([](wire::MarkDesktopReady) {
        const Fd mark(
            checked(::open(places::ready_mark, O_CREAT | O_CLOEXEC, 0600), "Cannot mark the desktop"));
        return wire::Done{};
    });
}

}  // namespace

void run_daemon(bool on_stdin) {
    // Make malloc keep and reuse large blocks. Otherwise each piece of a file transfer would get fresh pages,
    // and page faults are slow in a guest.
    ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 8 << 20);
    ::umask(022);
    // A command may close its input while the daemon writes to it.
    ::signal(SIGPIPE, SIG_IGN);

    SerialPort port(on_stdin ? Fd(STDIN_FILENO) : open_port("org.screenhost.helper.0"));
    StagedFile::sweep();
    const std::string boot_id = read_small_file("/proc/sys/kernel/random/boot_id").substr(0, 36);

    Server server(port);
    SessionFinder sessions;
    UserFiles files(sessions);
    const FileService file_service(server, files);
    ChannelService channels(server);
    answer_port_requests(channels, connect_to_loopback);
    answer_folder_requests(channels, [&] { return open_disk_as(sessions.current().user); });
    const CommandService command_service(server, channels, sessions, boot_id);
    answer_state_requests(server, boot_id);
    answer_identity_requests(server, sessions);
    LaunchService launch_service(server, sessions);
    std::vector<std::jthread> keepers;
    if (!on_stdin) {
        prepare_command_cgroups();
        slow_down_khugepaged();
        keepers.emplace_back([&] { keep_desktop_process(sessions); });
        keepers.emplace_back(keep_session_services);
    }
    try {
        server.serve();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    // The other threads never end, so they cannot be joined.
    ::_exit(1);
}

}  // namespace screenhost::guest
