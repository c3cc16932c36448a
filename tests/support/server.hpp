#pragma once

#include <cstdlib>
#include <vector>

#include "tests/support/client.hpp"

namespace screenhost::test {

/// This build's, unless SCREENHOST_PROGRAM names another, such as a release on which a new test should fail.
inline const std::string program = [] {
    const char* chosen = std::getenv("SCREENHOST_PROGRAM");
    return chosen != nullptr ? chosen : SCREENHOST_BUILD_DIR "/screenhost";
}();

/// The real program, serving a state folder with `--egress none`. Its log is server.log there.
class Server {
public:
    /// `variables` are NAME=VALUE, or a command that is to run the program.
    explicit Server(std::filesystem::path state, std::vector<std::string> flags = {},
                    std::vector<std::string> variables = {}, int port = 0);
    Server(const Server&) = delete;
    ~Server();

    /// With every permission. It stays good across restarts.
    Client client() const { return {port_, key_}; }
    int port() const { return port_; }
    int pid() const { return pid_; }
    const std::filesystem::path& state() const { return state_; }

    std::string make_key(const std::string& permissions) const;
    /// Makes the person if there is none of that name, and signs them in.
    Client person(const std::string& name = "dana") const;
    void start();
    /// SIGTERM. Throws unless the server exits with 0.
    void stop();
    /// Stops the server, and starts it with more flags than at first.
    void restart_with(const std::vector<std::string>& flags);
    /// SIGKILL.
    void kill();
    void delete_all_screens();
    /// Waits until a VM of the pool is ready.
    void await_pool() const { await_pool(client()); }
    static void await_pool(Client api);

private:
    int end_with(int signal);

    std::filesystem::path state_;
    const std::vector<std::string> flags_;
    const std::vector<std::string> variables_;
    std::vector<std::string> more_flags_;
    std::string key_;
    int port_ = 0;
    int pid_ = 0;
};

}  // namespace screenhost::test
