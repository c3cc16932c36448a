#include "tests/protocol/stage.hpp"

#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>

#include "common/crypto.hpp"
#include "common/system/process.hpp"
#include "common/system/socket.hpp"
#include "tests/support/scratch.hpp"

namespace screenhost::test {

Child::Child(std::vector<std::string> argv, const Fd& socket) {
    std::vector<char*> words(argv.size() + 1);
    std::transform(argv.begin(), argv.end(), words.begin(), [](std::string& word) { return word.data(); });
    pid_ = ::fork();
    if (pid_ == 0) {
        ::setpgid(0, 0);
        for (const int target : {0, 1}) {
            ::dup2(socket.get(), target);
        }
        ::dup2(0, 3);
        ::execvp(words[0], words.data());
        ::_exit(127);
    }
}

Child::~Child() {
    // nsenter waits for its child, which must have let go of its port before the next one starts.
    const std::string task = "/proc/" + std::to_string(pid_) + "/task/" + std::to_string(pid_);
    const std::string inner = read_file(task + "/children");
    ::kill(inner.empty() ? pid_ : std::stoi(inner), SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

/// The helpers run on a stage: namespaces with no network, an X server, and for Windows a Wine prefix.
class Stage {
public:
    explicit Stage(Os os) : os_(os) {
        std::array<int, 2> ends{};
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
        line_ = Fd(ends[0]);
        first_.emplace(with_variables({"unshare", "--mount", "--pid", "--net", "--ipc", "--uts", "--fork",
                                       "--kill-child", "--mount-proc",
                                       std::string(SCREENHOST_SOURCE_DIR) + "/tests/protocol/stage",
                                       std::string(name_of(os)), folder(), SCREENHOST_BUILD_DIR}),
                       Fd(ends[1]));
        char first_letter = 0;
        BOOST_TEST_REQUIRE(::read(line_.get(), &first_letter, 1) == 1);
    }

    ~Stage() {
        ::shutdown(line_.get(), SHUT_WR);
        siginfo_t ignored{};
        ::waitid(P_PID, first_->pid(), &ignored, WEXITED | WNOWAIT);
    }

    const std::filesystem::path& folder() const { return scratch_.path(); }

    pid_t pid() const { return first_->pid(); }

    std::vector<std::string> inside(std::vector<std::string> argv) const {
        const std::string spaces = "/proc/" + std::to_string(first_->pid()) + "/ns/";
        argv.insert(argv.begin(), {"nsenter", "--target", std::to_string(first_->pid()), "--mount", "--net",
                                   "--ipc", "--uts", "--pid=" + spaces + "pid_for_children"});
        return with_variables(argv);
    }

private:
    std::vector<std::string> with_variables(std::vector<std::string> argv) const {
        // Debian's Wine has no preloader. Now and then a randomised heap covers an address that Wine needs,
        // and the program exits with 1 before it has begun.
        if (os_ == Os::Windows) {
            argv.insert(argv.begin(), {"setarch", "--addr-no-randomize"});
        }
        argv.insert(argv.begin(), {"env", "DISPLAY=:0", "LC_ALL=C.UTF-8", "USER=root",
                                   "HOME=" + folder().string(), "WINEPREFIX=" + (folder() / "wine").string(),
                                   "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="});
        return argv;
    }

    const Os os_;
    Scratch scratch_;
    Fd line_;
    std::optional<Child> first_;
};

namespace {

const Stage& stage_for(Os os) {
    static std::map<Os, Stage> stages;
    return stages.try_emplace(os, os).first->second;
}

}  // namespace

HelperProcess::HelperProcess(const Stage& stage, const std::vector<std::string>& argv,
                             machine::Link::Listener listener) {
    const std::string path = stage.folder() / new_id("port");
    const Fd listening = unix_socket(::bind, path);
    ::listen(listening.get(), 1);
    link = std::make_shared<machine::Link>(path, std::move(listener));
    child.emplace(stage.inside(argv), Fd(::accept4(listening.get(), nullptr, nullptr, SOCK_CLOEXEC)));
    link->await_session(Budget(3min));
}

Helper::Helper(Os system)
    : os(system),
      stage(stage_for(os)),
      home(stage.folder() / "home"),
      daemon(stage, role("daemon")),
      // This launcher takes the place of qemu-ga.
      commands(link, channels, [this](std::vector<std::string> argv, const Budget&) {
          argv.insert(argv.begin(), os == Os::Windows ? "wine" : "env");
          beside(argv);
      }) {}

std::vector<std::string> Helper::role(const std::string& name) const {
    if (os == Os::Windows) {
        return {"wine", stage.folder() / "v1/screenhost-helper.exe", name, "--stdio"};
    }
    const std::string programs = "/run/screenhost/current/screenhost-";
    return name == "desktop" ? std::vector{programs + name}
                             : std::vector<std::string>{programs + "helper", name, "--stdio"};
}

Fd Helper::network_namespace() const {
    return open_file("/proc/" + std::to_string(stage.pid()) + "/ns/net", O_RDONLY);
}

std::string Helper::beside(const std::vector<std::string>& argv, const std::string& input) const {
    return run_checked(stage.inside(argv), input);
}

machine::CommandSpec Helper::actor(std::vector<std::string> arguments) const {
    const std::string program = stage.folder() / "actor";
    arguments.insert(arguments.begin(), os == Os::Linux ? program : "Z:" + program + ".exe");
    return {.argv = arguments};
}

std::string Helper::start(const machine::CommandSpec& spec) {
    std::string id = new_id("ex");
    commands.start(
        id, spec,
        [this, id](const machine::CommandUpdate& update) {
            const std::scoped_lock lock(mutex);
            Outcome& outcome = outcomes[id];
            outcome.out += update.out.bytes;
            outcome.err += update.err.bytes;
            outcome.out_bytes = std::max(outcome.out_bytes, update.out.offset + update.out.bytes.size());
            outcome.last = update;
        },
        budget);
    return id;
}

Outcome Helper::so_far(const std::string& id) {
    const std::scoped_lock lock(mutex);
    return outcomes[id];
}

Outcome Helper::await(const std::string& id) {
    eventually("the command to end",
               [&] { return so_far(id).last.status != machine::CommandStatus::Running; });
    return so_far(id);
}

std::string Helper::upload(const std::string& path, const std::string& bytes, std::optional<unsigned> mode) {
    const auto file = files.upload(path, mode, budget);
    file->write(bytes, budget);
    return file->commit(budget);
}

std::string Helper::download(const std::string& path) {
    const auto file = files.download(path, budget);
    std::string bytes;
    for (std::string piece; !(piece = file->read(budget)).empty();) {
        bytes += piece;
    }
    return bytes;
}

std::string refusal_of(const std::function<void()>& call) {
    try {
        call();
        return "nothing";
    } catch (const Error& error) {
        return std::string(name_of(error.code()));
    }
}

}  // namespace screenhost::test
