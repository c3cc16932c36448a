#pragma once

#include <map>
#include <memory>
#include <thread>

#include "common/error.hpp"
#include "qmp/transport.hpp"

namespace screenhost::qmp {

/// Whether QEMU got the command, and answered with an error.
inline bool is_refusal(const Error& error) {
    return error.details().contains("qmp_error");
}

/// One QMP connection, for any number of threads. Once broken, it stays so.
class Session {
public:
    Session(const std::filesystem::path& path, const Budget& budget);

    /// Returns the command's result. Throws SCREEN_UNAVAILABLE if the command was not sent or QEMU
    /// refused it (see is_refusal), and OUTCOME_UNKNOWN if no reply came.
    Json execute(std::string_view command, const Json& arguments, const Budget& budget,
                 const Fd* passed = nullptr);
    /// QEMU takes about 8 µs to read each byte. This sends all of a command but its last, so that an
    /// `execute` of the same begins at once. Any other `execute` withdraws it. Throws SCREEN_UNAVAILABLE.
    void prepare(std::string_view command, const Json& arguments, const Budget& budget);
    bool alive();

private:
    struct Prepared {
        std::string command;
        Json arguments;
        std::int64_t id = 0;
    };

    void read_replies(const std::stop_token& stop);

    Transport transport_;
    /// Comes before `mutex_`, and guards the next two.
    std::timed_mutex sending_;
    std::int64_t last_id_ = 0;
    std::optional<Prepared> prepared_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// One entry for each caller that waits; null until its reply is here.
    std::map<std::int64_t, Json> replies_;
    bool alive_ = true;
    std::jthread reader_;
};

/// A VM's QMP socket, connected on demand and again after a break. For any thread.
class Monitor {
public:
    explicit Monitor(std::filesystem::path path) : path_(std::move(path)) {}

    /// The live connection. Whoever leaves state in QEMU, such as a passed descriptor, keeps the
    /// pointer and starts afresh when it gets another.
    std::shared_ptr<Session> session(const Budget& budget);

private:
    std::filesystem::path path_;
    std::timed_mutex mutex_;
    std::shared_ptr<Session> session_;
};

}  // namespace screenhost::qmp
