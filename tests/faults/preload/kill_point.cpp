// For LD_PRELOAD. It kills the server right after the Nth step that others can see the effect of: a file made
// durable or renamed, a VM defined, started or stopped, or a command that moves a VM's state.
// KILL_POINT names a file that holds N, which counts down. Without that file, nothing happens.
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>
#include <string_view>

#include <dlfcn.h>
#include <sys/socket.h>

namespace {

// screenhost passes this on to screenhost-full. The programs which that one starts are left alone.
[[maybe_unused]] const bool unloaded =
    std::filesystem::read_symlink("/proc/self/exe").filename() == "screenhost-full" &&
    ::unsetenv("LD_PRELOAD") == 0;

void count_step() {
    static std::mutex mutex;
    const int error = errno;
    const std::scoped_lock lock(mutex);
    const char* file = std::getenv("KILL_POINT");
    if (int left = 0; file != nullptr && std::ifstream(file) >> left && left > 0) {
        std::ofstream(file) << left - 1;
        if (left == 1) {
            std::raise(SIGKILL);
        }
    }
    errno = error;
}

template <typename Result, typename... Arguments>
Result pass_on(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

template <typename Result, typename... Arguments>
Result step(const char* name, Arguments... arguments) {
    const auto result = pass_on<Result>(name, arguments...);
    count_step();
    return result;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

int fsync(int file) {
    return step<int>("fsync", file);
}

int rename(const char* from, const char* to) noexcept {
    const int result = pass_on<int>("rename", from, to);
    if (result == 0) {
        count_step();
    }
    return result;
}

void* virDomainDefineXML(void* connection, const char* xml) {
    return step<void*>("virDomainDefineXML", connection, xml);
}

int virDomainCreateWithFlags(void* domain, unsigned flags) {
    return step<int>("virDomainCreateWithFlags", domain, flags);
}

int virDomainDestroy(void* domain) {
    return step<int>("virDomainDestroy", domain);
}

ssize_t sendmsg(int socket, const msghdr* message, int flags) {
    const auto sent = pass_on<ssize_t>("sendmsg", socket, message, flags);
    const std::string_view text(static_cast<char*>(message->msg_iov->iov_base), message->msg_iov->iov_len);
    for (const char* command :
         {"stop\"", "cont\"", "migrate\"", "migrate-continue", "migrate-incoming", "blockdev-snapshot"}) {
        if (text.starts_with(std::string(R"({"execute":")") + command)) {
            count_step();
        }
    }
    return sent;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
