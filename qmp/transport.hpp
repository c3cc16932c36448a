#pragma once

#include <filesystem>
#include <span>

#include "common/budget.hpp"
#include "common/json.hpp"
#include "common/system/fd.hpp"

namespace screenhost::qmp {

/// A byte stream to one of QEMU's Unix sockets. One thread may read while another writes.
/// A closed or failed connection throws SCREEN_UNAVAILABLE.
class Socket {
public:
    /// Connects without waiting: QEMU serves the connection once its earlier client has gone.
    explicit Socket(const std::filesystem::path& path);

    /// Returns how many bytes went out, which is fewer than all if the budget ran out. The descriptor
    /// `passed` travels with the first byte.
    std::size_t write(std::string_view bytes, const Budget& budget, const Fd* passed = nullptr);
    /// Returns how many bytes arrived, or zero if the budget ran out.
    std::size_t read(std::span<char> buffer, const Budget& budget);
    /// Makes every read and write fail, now and later. Any thread may call.
    void close();

private:
    bool await(short events, const Budget& budget);
    [[noreturn]] void fail(const std::string& reason) const;

    std::string name_;
    Fd socket_;
};

/// Cuts a byte stream into lines, whatever pieces the stream arrives in.
class Lines {
public:
    explicit Lines(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

    void add(std::string_view bytes) {
        buffer_.erase(0, start_).append(bytes);
        searched_ -= start_;
        start_ = 0;
    }

    /// Returns the next whole line that is not blank. Throws SCREEN_UNAVAILABLE if a line is too long.
    std::optional<std::string> next();

    /// Drops everything up to and including `marker`. Returns false if the marker has not arrived yet.
    bool skip_past(char marker) {
        const std::size_t found = buffer_.find(marker, start_);
        start_ = searched_ = found == std::string::npos ? buffer_.size() : found + 1;
        return found != std::string::npos;
    }

private:
    std::size_t max_line_bytes_;
    std::string buffer_;
    std::size_t start_ = 0;
    /// How far `buffer_` has been searched for a newline, so that a long line is searched only once.
    std::size_t searched_ = 0;
};

/// Carries JSON messages, one a line, as QMP and qemu-ga speak them. One thread may receive while another
/// sends. A broken connection, or a message that is too long or not JSON, throws SCREEN_UNAVAILABLE.
class Transport {
public:
    Transport(const std::filesystem::path& path, std::size_t max_message_bytes)
        : socket_(path), lines_(max_message_bytes) {}

    /// If this throws, the peer has not received a complete message. A partial send closes the connection.
    void send(const Json& message, const Budget& budget) {
        // No newline follows: the peer acts at the closing brace, so the brace must be the last byte sent.
        send_bytes(message.dump(), budget);
    }

    void send_bytes(std::string_view bytes, const Budget& budget, const Fd* passed = nullptr);
    /// Returns nothing if the budget ran out.
    std::optional<Json> receive(const Budget& budget);
    /// Drops what arrives, up to and including `marker`. Returns false if the budget ran out.
    bool skip_past(char marker, const Budget& budget);
    void close() { socket_.close(); }

private:
    bool fill(const Budget& budget);

    Socket socket_;
    Lines lines_;
};

}  // namespace screenhost::qmp
