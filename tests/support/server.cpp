#include "tests/support/server.hpp"

#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/system/process.hpp"
#include "common/text.hpp"
#include "tests/support/daemon.hpp"

namespace screenhost::test {

Server::Server(std::filesystem::path state, std::vector<std::string> flags,
               std::vector<std::string> variables, int port)
    : state_(std::move(state)), flags_(std::move(flags)), variables_(std::move(variables)), port_(port) {
    std::signal(SIGPIPE, SIG_IGN);
    key_ = make_key("read,control,exec,power,network");
    start();
}

Server::~Server() {
    if (pid_ != 0) {
        end_with(SIGTERM);
    }
}

std::string Server::make_key(const std::string& permissions) const {
    return split(run_checked({program, "key", "create", "--state", state_, "--name", "tests", "--permissions",
                              permissions}),
                 '\n')
        .front();
}

Client Server::person(const std::string& name) const {
    const std::string password = "correct horse";
    run_process({program, "user", "create", "--state", state_, name}, password + "\n");
    return client().as_person(name, password);
}

void Server::restart_with(const std::vector<std::string>& flags) {
    stop();
    more_flags_ = flags;
    start();
}

void Server::start() {
    std::vector<std::string> argv = {program,    "serve", "--state",  state_,
                                     "--egress", "none",  "--listen", "127.0.0.1:" + std::to_string(port_)};
    // The VMs of suites that run beside this one count as promised memory, and use little of it.
    argv.insert(argv.end(), {"--memory-overcommit", "2"});
    argv.insert(argv.end(), flags_.begin(), flags_.end());
    argv.insert(argv.end(), more_flags_.begin(), more_flags_.end());
    argv.insert(argv.begin(), variables_.begin(), variables_.end());
    pid_ = spawn(argv, state_ / "server.out", state_ / "server.log");
    std::string said;
    eventually("the server to listen", [&] {
        if (::waitpid(pid_, nullptr, WNOHANG) != 0) {
            pid_ = 0;
            throw std::runtime_error("The server ended: " + read_file(state_ / "server.log"));
        }
        said = read_file(state_ / "server.out");
        return said.ends_with('\n');
    });
    port_ = std::stoi(said.substr(said.rfind(':') + 1));
}

int Server::end_with(int signal) {
    int status = 0;
    ::kill(pid_, signal);
    ::waitpid(std::exchange(pid_, 0), &status, 0);
    return status;
}

void Server::stop() {
    if (const int status = end_with(SIGTERM); status != 0) {
        throw std::runtime_error("The server ended with wait status " + std::to_string(status));
    }
}

void Server::kill() {
    end_with(SIGKILL);
}

void Server::delete_all_screens() {
    if (pid_ == 0 || ::waitpid(pid_, nullptr, WNOHANG) != 0) {
        start();
    }
    Client api = client();
    for (const Json& screen : api.get("/screens?limit=100").ok()["data"].items()) {
        Client one = api.on(screen["id"].as_string());
        eventually("a save to end", [&] { return one.del("").outcome() != "409 OPERATION_IN_PROGRESS"; });
        eventually("the screen to go", [&] { return one.get("").status == 404; });
    }
}

void Server::await_pool(Client api) {
    eventually(
        "the pool",
        [&] { return api.get("/metrics").body.find("vms{state=\"ready\"} 0") == std::string::npos; }, 600s);
}

}  // namespace screenhost::test
