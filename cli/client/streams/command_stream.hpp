#pragma once

#include <condition_variable>

#include "cli/client/remote.hpp"
#include "cli/client/streams/local_io.hpp"
#include "common/geometry.hpp"

namespace screenhost::cli {

/// Joins a remote command to our stdout and stderr through its stream, and attaches again whenever the
/// connection drops. While one thread is in run(), any other may call the rest.
class CommandStream {
public:
    enum class Input {
        /// The command has a terminal, where the user sees which keys have arrived.
        Keys,
        /// The command reads a pipe, and must never take an input with a hole in it for the whole.
        Data,
    };

    /// Only a command that this program has started is killed when its input or output fails.
    enum class Origin { StartedHere, Attached };

    /// The exit status when the command's own is not known.
    static constexpr int unknown_status = 125;

    /// `path` is the command's, as in "/screens/ID/exec/ID".
    CommandStream(Remote& remote, std::string path, Input input, Origin origin)
        : remote_(remote), path_(std::move(path)), input_(input), origin_(origin) {}

    /// Shows the output until the command ends, and returns the status to exit with. Meanwhile `feed` runs on
    /// another thread to send the input, and must return once it is asked to stop.
    int run(const std::function<void(const std::stop_token&)>& feed);

    /// Waits while much input is on its way. Returns false once the command takes no more.
    bool send_input(std::string_view bytes);
    /// Sends all of `source`. Returns true if it has reached the end.
    bool send_input_from(LocalInput& source, const std::stop_token& stop);
    void end_input();
    bool has_sent_all_input() const;
    void resize(Size size);

    /// Signals the command. If that fails, it says so on stderr.
    void kill(const std::string& signal);
    /// Tells the user how to come back to the command.
    std::string how_to_attach() const;
    /// False if run() has returned without seeing the command exit by itself.
    bool has_exited() const { return has_exited_; }

private:
    std::shared_ptr<WebSocket> connect();
    void attach(const std::shared_ptr<WebSocket>& socket);
    void detach();
    int follow();
    /// Returns the exit status, or nothing if the WebSocket has ended first.
    std::optional<int> show_output(WebSocket& socket);
    void skip_to(const Json& position);
    void note_dropped_input(const Json& error);
    void note_dropped_connection(const WebSocket::Ending& ending);
    void stop_input(const std::string& failure = {});
    /// Call this with the mutex held.
    void send_or_keep(WebSocket::Message message);

    Remote& remote_;
    const std::string path_;
    const Input input_;
    const Origin origin_;

    // Only the thread in run() uses these.
    std::map<std::string, std::int64_t> offsets_{{"stdout", 0}, {"stderr", 0}};
    std::string current_stream_;
    std::chrono::steady_clock::time_point next_complaint_;
    bool has_exited_ = false;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    /// Null between connections.
    std::shared_ptr<WebSocket> socket_;
    /// Input that waits for the next connection.
    std::vector<WebSocket::Message> kept_;
    std::size_t kept_bytes_ = 0;
    std::optional<Size> size_;
    bool takes_input_ = true;
    bool has_input_ended_ = false;
    /// Whether the present connection has carried any bytes of input, and its end.
    bool has_carried_bytes_ = false;
    bool has_carried_end_ = false;
    /// Whether the server has said that the command has all of its input.
    bool is_input_confirmed_ = false;
    /// Why the command cannot get all of its input.
    std::string input_failure_;

    /// Keeps two threads from making calls on `remote_` at once.
    std::mutex killing_;
};

/// Returns the status that a shell or timeout(1) would report for an ended command.
int exit_status_of(const Json& exec);

}  // namespace screenhost::cli
