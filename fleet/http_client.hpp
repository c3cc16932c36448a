#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "common/system/duplex.hpp"

namespace screenhost::fleet {

/// Header values by lower-case name.
using Headers = std::map<std::string, std::string>;

struct ResponseHead {
    int status = 0;
    Headers headers;
    std::optional<std::uint64_t> length;
};

/// Splits HOST:PORT. Throws INVALID_ARGUMENT for any other form.
std::pair<std::string, std::string> split_address(const std::string& address);

struct TlsContext;

/// An HTTP/1.1 connection to another host or to etcd, on which both ends have shown a certificate of the
/// fleet's CA. The connection never repeats a request. Every failure throws SCREEN_UNAVAILABLE.
///
/// After become_raw(), it is a Duplex, and its other methods must not be used.
class HttpConnection final : public Duplex {
public:
    HttpConnection(TlsContext& context, const std::string& address, const Budget& budget);
    ~HttpConnection() override;

    /// Sends a request and reads the head of the response. With an `expect` header only the request's head is
    /// sent: the caller gives the length in `headers`, writes the body after a 100, and calls read_head().
    ResponseHead request(const std::string& method, const std::string& target, const Headers& headers,
                         std::string_view body, const Budget& budget);
    ResponseHead read_head(const Budget& budget);
    /// Returns the body's next piece, which is valid until the next call, or an empty piece at the end.
    std::string_view read_piece(const Budget& budget);
    std::string read_body(const Budget& budget);

    /// Writes the bytes as they are, so the caller frames the chunks of a chunked body.
    void write(std::string_view bytes, const Budget& budget);

    /// Returns true if a read would not wait, because bytes have arrived or the connection has ended.
    bool has_input();
    /// Sets how long sent data may go unacknowledged (TCP_USER_TIMEOUT). The next request() resets it.
    void set_ack_timeout(Seconds timeout);

    /// Keeps the connection from returning to the pool. Call this if a request's body was not fully sent.
    void forbid_reuse() { may_be_reused_ = false; }
    bool is_reusable() const;

    void become_raw();
    std::optional<std::string_view> receive() override;
    std::size_t send(std::string_view bytes) override;
    void finish() override;
    std::optional<pollfd> prepare_wait(Want want) override;

private:
    struct State;
    const std::string address_;
    std::unique_ptr<State> state_;
    bool may_be_reused_ = true;
};

/// Opens connections, and keeps idle ones for later calls. The pool must outlive its connections.
class ConnectionPool {
public:
    /// Loads ca.pem and host.pem from the folder. Throws INVALID_ARGUMENT.
    explicit ConnectionPool(const std::filesystem::path& folder);

    /// The connection returns to the pool when its last user drops it.
    std::shared_ptr<HttpConnection> take(const std::string& address, const Budget& budget);
    /// Closes the idle connections to an address, whose host may have gone without closing them.
    void close_idle(const std::string& address);

private:
    struct Idle {
        std::unique_ptr<HttpConnection> connection;
        Budget reusable_for;
    };

    std::unique_ptr<HttpConnection> take_idle(const std::string& address);

    const std::shared_ptr<TlsContext> context_;
    std::mutex mutex_;
    std::map<std::string, std::vector<Idle>> idle_;
};

}  // namespace screenhost::fleet
