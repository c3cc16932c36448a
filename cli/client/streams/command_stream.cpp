#include "cli/client/streams/command_stream.hpp"

#include <csignal>
#include <cstring>
#include <thread>

#include "common/scope_guard.hpp"
#include "common/time.hpp"

namespace screenhost::cli {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// How long to go on trying to attach. A server's upgrade takes less.
constexpr Seconds attach_limit{120};
constexpr std::size_t max_kept_bytes = 256 << 10;

WebSocket::Message text_message(const Json& message) {
    return {message.dump(), true};
}

WebSocket::Message resize_message(Size size) {
    return text_message(Json::object({{"type", "resize"}, {"cols", size.width}, {"rows", size.height}}));
}

bool may_pass(const std::exception& failure) {
    const auto* refusal = dynamic_cast<const RemoteError*>(&failure);
    return refusal == nullptr || refusal->status == 429 || refusal->status >= 500;
}

int signal_number(const Json& name) {
    for (int signal = 1; signal < SIGRTMIN; ++signal) {
        if (const char* known = ::sigabbrev_np(signal); known != nullptr && name == known) {
            return signal;
        }
    }
    return SIGTERM;
}

}  // namespace

int CommandStream::run(const std::function<void(const std::stop_token&)>& feed) {
    const std::jthread feeder([&](const std::stop_token& stop) {
        try {
            feed(stop);
        } catch (const std::exception& error) {
            stop_input(error.what());
        }
    });
    const ScopeGuard release_feeder([this] {
        stop_input();
        detach();
    });
    try {
        return follow();
    } catch (const std::exception& error) {
        print_notice(error.what());
        return unknown_status;
    }
}

int CommandStream::follow() {
    for (bool is_first = true;; is_first = false) {
        const std::shared_ptr<WebSocket> socket = connect();
        attach(socket);
        if (!is_first) {
            print_notice("attached again");
        }
        if (const std::optional<int> status = show_output(*socket)) {
            return *status;
        }
        detach();
        note_dropped_connection(socket->ending());
        // A server that is shutting down could accept the next connection, only to close it too.
        std::this_thread::sleep_for(100ms);
    }
}

std::shared_ptr<WebSocket> CommandStream::connect() {
    const std::string path = fmt::format("{}/stream?stdout_from={}&stderr_from={}", path_,
                                         offsets_.at("stdout"), offsets_.at("stderr"));
    const auto deadline = SteadyClock::now() + attach_limit;
    for (Millis pause = 100ms;; pause = std::min<Millis>(2 * pause, 1s)) {
        try {
            return remote_.open_socket(path);
        } catch (const std::exception& failure) {
            if (!may_pass(failure)) {
                throw;
            }
            if (SteadyClock::now() > deadline) {
                throw std::runtime_error(
                    fmt::format("{} The command may still be running; {}.", failure.what(), how_to_attach()));
            }
        }
        std::this_thread::sleep_for(pause);
    }
}

void CommandStream::attach(const std::shared_ptr<WebSocket>& socket) {
    const std::scoped_lock lock(mutex_);
    socket_ = socket;
    has_carried_bytes_ = has_carried_end_ = false;
    if (size_) {
        socket->send(resize_message(*size_));
    }
    for (WebSocket::Message& message : std::exchange(kept_, {})) {
        send_or_keep(std::move(message));
    }
    kept_bytes_ = 0;
    if (!input_failure_.empty()) {
        socket->abort();
    }
    changed_.notify_all();
}

void CommandStream::detach() {
    const std::scoped_lock lock(mutex_);
    if (socket_) {
        std::exchange(socket_, nullptr)->abort();
        changed_.notify_all();
    }
}

std::optional<int> CommandStream::show_output(WebSocket& socket) {
    current_stream_ = "stdout";
    while (const std::optional<WebSocket::Message> message = socket.receive()) {
        if (!message->is_text) {
            offsets_.at(current_stream_) += std::ssize(message->bytes);
            if (current_stream_ == "stderr") {
                write_output(STDERR_FILENO, message->bytes);
            } else if (!write_output(STDOUT_FILENO, message->bytes)) {
                // Our stdout is a pipe whose reader has exited, or a terminal that has hung up.
                if (origin_ == Origin::StartedHere) {
                    kill("TERM");
                }
                return 128 + SIGPIPE;
            }
            continue;
        }
        const Json event = Json::parse(message->bytes);
        if (event["type"] == "output") {
            skip_to(event);
        } else if (event["type"] == "error") {
            note_dropped_input(event["error"]);
        } else if (event["type"] == "stdin_closed") {
            const std::scoped_lock lock(mutex_);
            is_input_confirmed_ = true;
        } else if (event["type"] == "exit") {
            has_exited_ = event["status"] == "exited";
            const std::scoped_lock lock(mutex_);
            return input_failure_.empty() ? std::optional(exit_status_of(event)) : std::nullopt;
        }
    }
    return std::nullopt;
}

void CommandStream::skip_to(const Json& position) {
    current_stream_ = position["stream"].as_string();
    const std::int64_t offset = position["offset"].as_int();
    const std::int64_t reached = std::exchange(offsets_.at(current_stream_), offset);
    // Someone who attaches to a running command does not expect its oldest output.
    if (offset > reached && (reached > 0 || origin_ == Origin::StartedHere)) {
        print_notice(fmt::format("{} bytes of output are no longer kept", offset - reached));
    }
}

void CommandStream::note_dropped_input(const Json& error) {
    if (error["code"] == "INVALID_ARGUMENT") {
        // The command has ended, or has closed its input as `head` does. It wants no more, so none is missed.
        // Keys are still read, since they can tell this program to leave.
        if (input_ == Input::Data) {
            stop_input();
        }
    } else if (input_ == Input::Data) {
        stop_input(text_of_error(error));
    } else if (const auto now = SteadyClock::now(); now >= next_complaint_) {
        // Every key gets this answer, and a line for each would bury the output.
        next_complaint_ = now + 5s;
        print_notice("input was dropped: " + text_of_error(error));
    }
}

void CommandStream::note_dropped_connection(const WebSocket::Ending& ending) {
    constexpr int protocol_error = 1002;
    constexpr int credential_ended = 4002;
    if (ending.code == protocol_error || ending.code == credential_ended) {
        throw std::runtime_error(ending.reason);
    }
    std::unique_lock lock(mutex_);
    // The server confirms only the end of the input. Until then, nobody knows how much has arrived.
    const bool is_sending_data = input_ == Input::Data && takes_input_ && !is_input_confirmed_;
    if (!input_failure_.empty() || (is_sending_data && has_carried_bytes_)) {
        const std::string cause = input_failure_.empty() ? ending.reason : input_failure_;
        lock.unlock();
        stop_input();
        if (origin_ == Origin::StartedHere && !has_exited_) {
            kill("TERM");
        }
        throw std::runtime_error("The command did not get all of its input. " + cause);
    }
    if (is_sending_data && has_carried_end_) {
        send_or_keep(text_message(Json::object({{"type", "close_stdin"}})));
    }
    lock.unlock();
    print_notice(ending.reason + " Attaching again.");
}

void CommandStream::stop_input(const std::string& failure) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(takes_input_, false) && !failure.empty()) {
        input_failure_ = failure;
        if (socket_) {
            socket_->abort();
        }
    }
    changed_.notify_all();
}

void CommandStream::send_or_keep(WebSocket::Message message) {
    if (socket_) {
        (message.is_text ? has_carried_end_ : has_carried_bytes_) = true;
        socket_->send(std::move(message));
    } else {
        kept_bytes_ += message.bytes.size();
        kept_.push_back(std::move(message));
    }
}

bool CommandStream::send_input(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, LocalInput::max_piece_bytes);
        bytes.remove_prefix(piece.size());
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !takes_input_ || kept_bytes_ < max_kept_bytes; });
        if (!takes_input_) {
            return false;
        }
        send_or_keep({std::string(piece)});
        const std::shared_ptr<WebSocket> socket = socket_;
        lock.unlock();
        if (socket && !socket->await_room()) {
            lock.lock();
            changed_.wait(lock, [&] { return !takes_input_ || socket_ != socket; });
        }
    }
    return true;
}

bool CommandStream::send_input_from(LocalInput& source, const std::stop_token& stop) {
    while (const std::optional<std::string> piece = source.read(stop)) {
        if (piece->empty()) {
            return true;
        }
        if (!send_input(*piece)) {
            break;
        }
    }
    return false;
}

void CommandStream::end_input() {
    const std::scoped_lock lock(mutex_);
    if (takes_input_) {
        has_input_ended_ = true;
        send_or_keep(text_message(Json::object({{"type", "close_stdin"}})));
    }
}

bool CommandStream::has_sent_all_input() const {
    const std::scoped_lock lock(mutex_);
    return has_input_ended_;
}

void CommandStream::resize(Size size) {
    const std::scoped_lock lock(mutex_);
    size_ = size;
    if (socket_) {
        socket_->send(resize_message(size));
    }
}

void CommandStream::kill(const std::string& signal) {
    const std::scoped_lock lock(killing_);
    try {
        remote_.send({.method = "POST",
                      .url = path_ + "/kill",
                      .headers = {{"Content-Type", "application/json"}},
                      .body = Json::object({{"signal", signal}}).dump(),
                      .timeout = 5s});
    } catch (const std::exception& error) {
        print_notice(fmt::format("The command {} may still be running. {}",
                                 path_.substr(path_.rfind('/') + 1), error.what()));
    }
}

std::string CommandStream::how_to_attach() const {
    const std::vector<std::string> parts = split(path_.substr(1), '/');
    return fmt::format("'screenhost shell {} --attach {}' returns to it", parts.at(1), parts.at(3));
}

int exit_status_of(const Json& exec) {
    if (exec["status"] == "exited") {
        return static_cast<int>(exec["exit_code"].as_int());
    }
    print_notice("the command's status is " + exec["status"].as_string());
    if (exec["status"] == "killed") {
        return 128 + signal_number(exec["signal"]);
    }
    return exec["status"] == "timed_out" ? 124 : CommandStream::unknown_status;
}

}  // namespace screenhost::cli
