#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "common/error.hpp"
#include "qmp/transport.hpp"

namespace screenhost::qmp {

/// Returns whether QEMU received the command and answered it with an error.
inline bool is_refusal(const Error& error) {
    return error.details().contains("qmp_error");
}

/// Runs commands that QEMU is expected to refuse at times. Any other error is still thrown.
inline void ignoring_refusal(const std::function<void()>& commands) {
    try {
        commands();
    } catch (const Error& error) {
        if (!is_refusal(error)) {
            throw;
        }
    }
}

/// One QMP connection, which any number of threads can share. A broken session never recovers.
class Session {
public:
    Session(const std::filesystem::path& path, const Budget& budget);

    /// Returns the command's result. Throws SCREEN_UNAVAILABLE if the command was not sent or QEMU
    /// refused it (see is_refusal), and OUTCOME_UNKNOWN if no reply came.
    Json execute(std::string_view command, const Json& arguments, const Budget& budget,
                 const Fd* passed = nullptr);
    /// Sends all of a command but its last byte ahead of time, since QEMU takes about 8 µs to read each byte.
    /// execute() then runs that command at once, or discards it to run another. Throws SCREEN_UNAVAILABLE.
    void prepare(std::string_view command, const Json& arguments, const Budget& budget);
    bool alive() const { return alive_; }

private:
    struct Prepared {
        std::string command;
        Json arguments;
        std::int64_t id = 0;
    };

    void read_replies(const std::stop_token& stop);

    Transport transport_;
    /// This mutex guards `last_id_` and `prepared_`, and is locked before `mutex_`.
    std::timed_mutex sending_;
    std::int64_t last_id_ = 0;
    std::optional<Prepared> prepared_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// The awaited replies, by command id. An entry is null until its reply arrives.
    std::map<std::int64_t, Json> replies_;
    std::atomic<bool> alive_ = true;
    std::jthread reader_;
};

/// A VM's QMP socket. It connects on demand, and reconnects if the connection breaks. Thread-safe.
class Monitor {
public:
    explicit Monitor(std::filesystem::path path) : path_(std::move(path)) {}

    /// Returns the live connection. A caller that leaves state in QEMU, such as a passed descriptor, should
    /// keep the pointer, and set the state up again when a different session is returned.
    std::shared_ptr<Session> session(const Budget& budget);

private:
    std::filesystem::path path_;
    std::timed_mutex mutex_;
    std::shared_ptr<Session> session_;
};

}  // namespace screenhost::qmp
