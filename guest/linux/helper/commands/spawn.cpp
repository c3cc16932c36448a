#include "guest/linux/helper/commands/spawn.hpp"

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <map>
#include <tuple>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) {
        pointers.push_back(const_cast<char*>(text.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_block(const std::vector<wire::Variable>& env) {
    std::map<std::string_view, std::string_view> latest;
    for (const wire::Variable& variable : env) {
        latest[variable.name] = variable.value;
    }
    std::vector<std::string> block;
    block.reserve(latest.size());
    for (const auto& [name, value] : latest) {
        block.push_back(std::string(name).append("=").append(value));
    }
    return block;
}

// The next two functions run in the child of vfork(), which shares its parent's memory, so they must not
// allocate.

[[noreturn]] void give_up(const char* action, const std::string& subject) {
    const int error = errno;
    const auto part = [](std::string_view text) {
        return iovec{const_cast<char*>(text.data()), text.size()};
    };
    // The subject is clipped to fit the pipe, which nobody reads until this process has gone.
    const std::array line{part(action), part(std::string_view(subject).substr(0, 1024)), part("': "),
                          part(strerrordesc_np(error)), part("\n")};
    ::writev(STDERR_FILENO, line.data(), line.size());
    ::_exit(error == ENOENT ? 127 : 126);
}

[[noreturn]] void enter(const User& user, const Program& program, char* const* argv) {
    ::setsid();
    ::umask(022);
    int number = 0;
    for (const int descriptor : program.descriptors) {
        ::dup2(descriptor, number);
        ::fcntl(number++, F_SETFD, 0);
    }
    if (program.on_terminal) {
        ::ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
    sigset_t none{};
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::signal(SIGPIPE, SIG_DFL);
    // Open the file while still root, since the user cannot open it here, but write it after becoming the
    // user. A score written by root becomes a minimum that the user cannot go below.
    const int score_file = ::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (!become(user)) {
        give_up("Cannot become '", user.name);
    }
    std::array<char, 8> score{};
    const char* score_end = std::to_chars(score.begin(), score.end(), program.oom_score).ptr;
    std::ignore = ::write(score_file, score.data(), score_end - score.data());
    if (program.dies_with_caller) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    if (::chdir(program.cwd.c_str()) != 0) {
        give_up("Cannot enter the folder '", program.cwd);
    }
    ::execvp(argv[0], argv);
    give_up("Cannot run '", program.argv.front());
}

}  // namespace

pid_t spawn(const UserSession& session, const Program& program) {
    const std::vector<std::string> block = environment_block(session.env);
    std::vector<char*> envp = c_strings(block);
    const std::vector<char*> argv = c_strings(program.argv);

    static std::mutex environ_mutex;
    const std::lock_guard lock(environ_mutex);
    // Swap in the child's environment: execvp() takes PATH from `environ`, which nothing else here reads.
    char** const own_environment = std::exchange(environ, envp.data());
    // Use vfork(): posix_spawn() cannot change user, and fork() copies page tables, which is slow under
    // emulation.
    const pid_t pid = ::vfork();  // NOLINT(bugprone-unsafe-functions)
    if (pid == 0) {
        enter(session.user, program, argv.data());
    }
    environ = own_environment;
    return checked(pid, "Cannot start a process");
}

}  // namespace screenhost::guest
