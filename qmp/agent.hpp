#pragma once

#include <list>
#include <thread>

#include "common/scope_guard.hpp"
#include "qmp/transport.hpp"

namespace screenhost::qmp {

/// A client of a guest's qemu-ga, connected on demand. Thread-safe: calls run one at a time.
///
/// Every failure throws SCREEN_UNAVAILABLE, even a timeout after which qemu-ga may still carry out the
/// request. So send only requests that are harmless if they happen late.
class Agent {
public:
    struct Finished {
        /// The exit code, or -1 if qemu-ga gave none.
        std::int64_t status = -1;
        std::string errors;
    };

    explicit Agent(std::filesystem::path path) : path_(std::move(path)) {}

    /// Returns once the agent has answered. Unlike guest-ping, this leaves no line in the guest's log.
    void check(const Budget& budget) {
        const ScopeGuard turn = take_turn(budget);
        synchronize(budget);
    }

    /// Starts a program as root and returns its pid. The agent logs the arguments, and keeps a record of
    /// the process until collect() has seen it end.
    std::int64_t start(const std::vector<std::string>& argv, const Budget& budget) {
        return exec(argv, Json::object(), budget);
    }

    /// Returns the result of a process from start(), or nothing while it is still running.
    std::optional<Finished> collect(std::int64_t pid, const Budget& budget);
    /// Runs a program as root, and waits for it to end.
    Finished run(const std::vector<std::string>& argv, std::string_view input, const Budget& budget);
    /// Replaces a file, as root. The file's folder must exist.
    void write_file(const std::string& path, std::string_view bytes, const Budget& budget);
    /// Asks the guest to power down, and returns without waiting.
    void shut_down(const Budget& budget);

private:
    std::int64_t exec(const std::vector<std::string>& argv, Json options, const Budget& budget);
    Json execute(std::string_view command, const Json& arguments, const Budget& budget);

    /// Waits for sole use of the connection, until the guard is destroyed. Callers are served in order.
    ScopeGuard take_turn(const Budget& budget);
    // Call synchronize() and send() only while holding the guard from take_turn().
    void synchronize(const Budget& budget);

    void send(std::string_view command, const Json& arguments, const Budget& budget) {
        in_step_ = false;
        transport_->send(Json::object({{"execute", command}, {"arguments", arguments}}), budget);
    }

    const std::filesystem::path path_;
    std::mutex mutex_;
    std::condition_variable_any turn_ended_;
    /// The queue of calling threads. The first is using the connection, and the others wait.
    std::list<std::thread::id> callers_;

    std::optional<Transport> transport_;
    /// True if the next line to arrive will be the reply to the next request.
    bool in_step_ = false;
};

}  // namespace screenhost::qmp
