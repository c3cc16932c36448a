#include "images/build_folder.hpp"

#include <array>
#include <csignal>
#include <iostream>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/scope_guard.hpp"
#include "common/system/process.hpp"

namespace screenhost::images {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view build_folder_prefix = ".workshop-";

int must(long result, const char* what) {
    if (result < 0) {
        throw errno_error(std::string("Cannot ") + what);
    }
    return static_cast<int>(result);
}

void remove_abandoned_folders(const fs::path& images) {
    for (const auto& entry : fs::directory_iterator(images)) {
        if (entry.path().filename().string().starts_with(build_folder_prefix)) {
            const Fd lock(::open(entry.path().c_str(), O_RDONLY | O_CLOEXEC));
            if (::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
                fs::remove_all(entry.path());
            }
        }
    }
}

// Starts a process that removes the folder once our lock is released, which covers a SIGKILL. It has its own
// session, to outlive our process group. It retries, since the build's processes may still be exiting.
void start_sweeper(const fs::path& folder) {
    run_checked({"setsid", "--fork", "sh", "-c",
                 R"(exec <"$0" && flock 0 && for _ in 1 2 3 4 5; do rm -rf "$0" && break; sleep 1; done)",
                 folder});
}

Fd watch_process(pid_t pid) {
    return Fd(must(::syscall(SYS_pidfd_open, pid, 0), "watch a process"));
}

pid_t fork_as_init() {
    const Fd own_namespace = open_file("/proc/self/ns/pid", O_RDONLY);
    must(::unshare(CLONE_NEWPID), "make a process namespace (a container must be privileged)");
    const pid_t child = ::fork();
    if (child != 0) {
        ::setns(own_namespace.get(), CLONE_NEWPID);
    }
    return must(child, "start the build");
}

void move_into(const fs::path& folder, const Fd& parent) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (pollfd gone{parent.get(), POLLIN, 0}; ::poll(&gone, 1, 0) != 0) {
        ::_exit(1);
    }
    ::setsid();
    must(::dup2(open_file("/dev/null", O_RDONLY).get(), STDIN_FILENO), "close the input");
    must(::unshare(CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWIPC), "make a mount namespace");
    must(::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "detach from the host's mounts");
    must(::mount("proc", "/proc", "proc", 0, nullptr), "mount /proc");
    // Mount our folder on /tmp, so tools put temporary files in it and see no odd characters in its path.
    must(::mount(folder.c_str(), "/tmp", nullptr, MS_BIND, nullptr), "mount the work folder");
    fs::current_path("/tmp");
    ::setenv("TMPDIR", "/tmp", 1);
}

/// Returns false if a signal came before the process ended.
bool await_exit(const Fd& process, const Fd& signals) {
    constexpr int beat_s = 20;
    std::array<pollfd, 2> events{{{process.get(), POLLIN, 0}, {signals.get(), POLLIN, 0}}};
    for (int waited = beat_s; TEMP_FAILURE_RETRY(::poll(events.data(), events.size(), beat_s * 1000)) == 0;
         waited += beat_s) {
        // Print progress only when stderr is not a terminal, which shows mmdebstrap's progress bars.
        if (::isatty(STDERR_FILENO) == 0) {
            std::cerr << "      still working, " << waited << " s so far\n";
        }
    }
    signalfd_siginfo taken{};
    return ::read(signals.get(), &taken, sizeof taken) < 0;
}

}  // namespace

BuildFolder::BuildFolder(const Catalog& catalog)
    : folder_(catalog.folder() / (std::string(build_folder_prefix) + random_text(8))) {
    if (::geteuid() != 0) {
        throw Error(Code::PermissionDenied, "Making an image needs root. Run the command again with sudo.");
    }
    // Modes in the image must not depend on the caller's shell, and QEMU's user must reach the disk.
    ::umask(022);
    fs::create_directories(catalog.folder());

    // Lock the images folder, so that another build cannot remove our new folder before we have locked it.
    const Fd images_lock = open_file(catalog.folder(), O_RDONLY);
    must(::flock(images_lock.get(), LOCK_EX), "lock the images folder");
    remove_abandoned_folders(catalog.folder());
    must(::mkdir(folder_.c_str(), 0700), "make a work folder among the images");
    lock_ = open_file(folder_, O_RDONLY);
    must(::flock(lock_.get(), LOCK_EX), "lock the work folder");
    start_sweeper(folder_);
    fs::create_directory(path());
    fs::permissions(path(), fs::perms::all | fs::perms::sticky_bit);
}

BuildFolder::~BuildFolder() {
    std::error_code left_to_the_sweeper;
    fs::remove_all(folder_, left_to_the_sweeper);
}

void BuildFolder::run(const std::function<void()>& work) const {
    sigset_t stops;
    sigset_t before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &stops, &before);
    const auto unblock = [&] { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); };
    const ScopeGuard unblock_at_end(unblock);
    const Fd signals(must(::signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK), "watch for signals"));
    const Fd failure(must(::memfd_create("failure", MFD_CLOEXEC), "make a memory file"));
    const Fd self = watch_process(::getpid());

    const pid_t child = fork_as_init();
    if (child == 0) {
        try {
            unblock();
            move_into(path(), self);
            work();
        } catch (const std::exception& exception) {
            const Error error = as_error(exception);
            const std::string report = static_cast<char>(error.code()) + std::string(error.what());
            ::_exit(::pwrite(failure.get(), report.data(), report.size(), 0) < 0 ? 2 : 1);
        }
        ::_exit(0);
    }

    const bool finished = await_exit(watch_process(child), signals);
    // Killing the namespace's PID 1 kills all its processes, and waitpid() returns only once they are gone.
    ::kill(child, SIGKILL);
    int status = 0;
    must(TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)), "wait for the build");
    if (!finished) {
        throw Error(Code::Internal, "Interrupted. No image was changed.");
    }
    if (const std::string report = read_all(failure); !report.empty()) {
        throw Error(static_cast<Code>(report[0]), report.substr(1));
    }
    if (status != 0) {
        throw Error(Code::Internal, "The work was killed, perhaps for lack of memory. No image was changed.");
    }
}

void announce(int step, int steps, const std::string& what) {
    std::cerr << '[' << step << '/' << steps << "] " << what << '\n';
}

}  // namespace screenhost::images
