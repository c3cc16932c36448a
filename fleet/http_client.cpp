#include "fleet/http_client.hpp"

#include <boost/asio/buffered_read_stream.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/url/authority_view.hpp>
#include <fmt/format.h>

#include "common/error.hpp"
#include "common/system/tcp_stream.hpp"
#include "common/text.hpp"

namespace screenhost::fleet {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

struct TlsContext {
    /// Asio's resolver and TLS stream need an executor, but nothing runs on it: all calls here block.
    asio::io_context io;
    asio::ssl::context ssl{asio::ssl::context::tls_client};
};

namespace {

constexpr Seconds connect_limit{2};
constexpr Seconds usual_ack_timeout{8};
/// How long an idle connection may be reused. HAProxy at the other end keeps it open for much longer.
constexpr Seconds reuse_limit{30};
constexpr std::size_t max_idle_connections = 32;
constexpr std::size_t tls_record_bytes = 16 << 10;
constexpr std::size_t max_piece_bytes = 256 << 10;

bool means_closed(const ErrorCode& error) {
    return error == asio::error::eof || error == asio::ssl::error::stream_truncated ||
           error == http::error::end_of_stream || error == http::error::partial_message;
}

void throw_if(const ErrorCode& error) {
    if (error == asio::error::timed_out) {
        throw unavailable("no answer came in time");
    }
    if (error) {
        throw unavailable(means_closed(error) ? "the connection was closed" : error.message());
    }
}

/// Gives a TcpStream the members that asio::ssl::stream expects of the layer below it.
struct Transport : TcpStream {
    using lowest_layer_type = Transport;
    using executor_type = asio::io_context::executor_type;

    Transport& lowest_layer() { return *this; }
    executor_type get_executor() const { return executor; }

    /// TLS cannot take up a write again that would have blocked. So a raw connection queues what it writes.
    std::size_t write_some(const auto& buffers, ErrorCode& error) {
        if (!is_raw) {
            return TcpStream::write_some(buffers, error);
        }
        error = {};
        const std::size_t size = asio::buffer_copy(unsent.prepare(asio::buffer_size(buffers)), buffers);
        unsent.commit(size);
        return size;
    }

    /// Sends what it can without waiting, and returns whether that was all.
    bool flush() {
        SocketDuplex raw(socket());
        if (unsent.size() > 0) {
            unsent.consume(raw.send({static_cast<const char*>(unsent.data().data()), unsent.size()}));
        }
        if (unsent.size() == 0 && std::exchange(is_finishing, false)) {
            raw.finish();
        }
        return unsent.size() == 0;
    }

    executor_type executor;
    bool is_raw = false;
    bool is_finishing = false;
    boost::beast::flat_buffer unsent;
};

/// Starts to connect. The first write waits for the connection, and reports its failure.
Transport connect_to(asio::io_context& io, const std::string& host, const std::string& port) {
    ErrorCode error;
    const auto found = asio::ip::tcp::resolver(io).resolve(host, port, error);
    throw_if(error);
    const asio::ip::tcp::endpoint endpoint = *found.begin();
    TcpStream stream(
        Fd(::socket(endpoint.protocol().family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)));
    // TCP keep-alive distinguishes an unreachable host from one that is busy with a long call.
    stream.set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
    stream.set_option(IPPROTO_TCP, TCP_KEEPIDLE, 3);
    stream.set_option(IPPROTO_TCP, TCP_KEEPINTVL, 1);
    if (::connect(stream.socket().get(), endpoint.data(), endpoint.size()) != 0 && errno != EINPROGRESS) {
        throw_if({errno, boost::system::system_category()});
    }
    return {std::move(stream), io.get_executor()};
}

/// A Beast body type that exposes each piece in place in the read buffer, which saves copying a download.
struct PieceBody {
    using value_type = std::string_view;

    struct reader {
        reader(const auto& /*head*/, value_type& body) : piece(body) {}

        static void init(const boost::optional<std::uint64_t>& /*length*/, ErrorCode& error) { error = {}; }
        static void finish(ErrorCode& error) { error = {}; }
        std::size_t put(const asio::const_buffer& bytes, ErrorCode& error) {
            error = {};
            piece = {static_cast<const char*>(bytes.data()), bytes.size()};
            return bytes.size();
        }

        value_type& piece;
    };
};

}  // namespace

std::pair<std::string, std::string> split_address(const std::string& address) {
    const auto authority = boost::urls::parse_authority(address);
    if (!authority || authority->host().empty() || authority->port_number() == 0) {
        throw Error(Code::InvalidArgument,
                    fmt::format("'{}' is not HOST:PORT, such as 10.0.0.1:7443.", clip(address, 100)));
    }
    return {authority->host_address(), std::string(authority->port())};
}

struct HttpConnection::State {
    State(Transport connecting, asio::ssl::context& context)
        : tcp(std::move(connecting)), tls(buffered, context) {}

    /// Calls `step` with an ErrorCode to fill, and throws if the step fails or outlasts the budget.
    void run(const Budget& budget, const auto& step) {
        tcp.set_budget(budget);
        ErrorCode error;
        step(error);
        throw_if(error);
    }

    /// Adds at most one TLS record to the buffer.
    ErrorCode receive(const Budget& budget, TcpStream::Limit limit = TcpStream::Limit::Total) {
        tcp.set_budget(budget, limit);
        ErrorCode error;
        buffer.commit(tls.read_some(buffer.prepare(tls_record_bytes), error));
        return error;
    }

    /// Waits for at least one byte, and then buffers what else has arrived, until there are `wanted` bytes.
    void read_ahead(std::size_t wanted, const Budget& budget) {
        if (buffer.size() == 0) {
            throw_if(receive(budget));
        }
        while (buffer.size() < wanted && !receive(budget, TcpStream::Limit::NoWait)) {
        }
    }

    Transport tcp;
    /// Without this buffer, Asio would make a system call for each TLS record that it reads.
    asio::buffered_read_stream<Transport&> buffered{tcp, 8 * tls_record_bytes};
    asio::ssl::stream<decltype(buffered)&> tls;
    boost::beast::flat_buffer buffer;
    std::optional<http::response_parser<PieceBody>> parser;
};

HttpConnection::HttpConnection(TlsContext& context, const std::string& address, const Budget& budget)
    : address_(address) {
    const Budget connecting = budget.at_most(connect_limit);
    const auto [host, port] = split_address(address);
    state_ = std::make_unique<State>(connect_to(context.io, host, port), context.ssl);
    // Enlarge the buffer, since Beast sizes each read by the buffer's free capacity.
    state_->buffer.reserve(2 * tls_record_bytes);
    state_->tls.set_verify_callback(asio::ssl::host_name_verification(host));
    // Turn off Asio's default, which makes OpenSSL free and reallocate its buffers for each record.
    SSL_clear_mode(state_->tls.native_handle(), SSL_MODE_RELEASE_BUFFERS);
    state_->run(connecting, [&](ErrorCode& error) {
        error = state_->tls.handshake(asio::ssl::stream_base::client, error);
    });
}

HttpConnection::~HttpConnection() = default;

ResponseHead HttpConnection::request(const std::string& method, const std::string& target,
                                     const Headers& headers, std::string_view body, const Budget& budget) {
    state_->parser.reset();
    set_ack_timeout(usual_ack_timeout);
    http::request<http::span_body<const char>> message;
    message.method_string(method);
    message.target(target);
    message.set(http::field::host, address_);
    for (const auto& [name, value] : headers) {
        message.set(name, value);
    }
    message.body() = {body.data(), body.size()};
    if (!headers.contains("expect") && (method != "GET" || !body.empty())) {
        message.content_length(body.size());
    }
    http::request_serializer<http::span_body<const char>> serializer(message);
    state_->run(budget, [&](ErrorCode& error) {
        body.empty() ? http::write_header(state_->tls, serializer, error)
                     : http::write(state_->tls, serializer, error);
    });
    return read_head(budget);
}

ResponseHead HttpConnection::read_head(const Budget& budget) {
    auto& parser = state_->parser.emplace();
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    state_->run(budget,
                [&](ErrorCode& error) { http::read_header(state_->tls, state_->buffer, parser, error); });
    ResponseHead head{static_cast<int>(parser.get().result_int())};
    for (const auto& field : parser.get()) {
        head.headers[lower_case(field.name_string())] = field.value();
    }
    if (parser.content_length()) {
        head.length = *parser.content_length();
    }
    return head;
}

std::string_view HttpConnection::read_piece(const Budget& budget) {
    auto& parser = state_->parser.value();
    std::string_view& piece = parser.get().body() = {};
    while (piece.empty() && !parser.is_done()) {
        // If the length is known, read ahead, so the caller can pass the body on in fewer, larger writes.
        if (const auto left = parser.content_length_remaining()) {
            state_->read_ahead(std::min(*left, max_piece_bytes), budget);
        }
        state_->run(budget,
                    [&](ErrorCode& error) { http::read_some(state_->tls, state_->buffer, parser, error); });
    }
    return piece;
}

std::string HttpConnection::read_body(const Budget& budget) {
    std::string body;
    while (!state_->parser.value().is_done()) {
        body += read_piece(budget);
    }
    return body;
}

void HttpConnection::become_raw() {
    forbid_reuse();
    state_->tcp.is_raw = true;
    // The other end may stop reading for any time. Keep-alive probes still notice if it is gone.
    set_ack_timeout(0s);
}

std::optional<std::string_view> HttpConnection::receive() {
    boost::beast::flat_buffer& buffer = state_->buffer;
    ErrorCode error;
    while (!error && buffer.size() < max_piece_bytes) {
        error = state_->receive(Budget(usual_ack_timeout), TcpStream::Limit::NoWait);
    }
    if (buffer.size() == 0 && error == asio::error::would_block) {
        return std::nullopt;
    }
    if (buffer.size() == 0 && !means_closed(error)) {
        throw_if(error);
    }
    const std::string_view piece(static_cast<const char*>(buffer.data().data()), buffer.size());
    buffer.clear();
    return piece;
}

std::size_t HttpConnection::send(std::string_view bytes) {
    if (!state_->tcp.flush()) {
        return 0;
    }
    write(bytes, Budget(usual_ack_timeout));
    state_->tcp.flush();
    return bytes.size();
}

void HttpConnection::finish() {
    state_->tcp.is_finishing = true;
    state_->tcp.flush();
}

std::optional<pollfd> HttpConnection::prepare_wait(Want want) {
    const bool is_flushed = state_->tcp.flush();
    if ((want.send && is_flushed) || (want.receive && has_input())) {
        return std::nullopt;
    }
    const auto events = static_cast<short>((want.receive ? POLLIN : 0) | (is_flushed ? 0 : POLLOUT));
    return pollfd{events != 0 ? state_->tcp.socket().get() : -1, events, 0};
}

void HttpConnection::write(std::string_view bytes, const Budget& budget) {
    state_->run(budget, [&](ErrorCode& error) { asio::write(state_->tls, asio::buffer(bytes), error); });
}

// Asio and OpenSSL hold bytes that poll(2) does not see, so only an attempt to read can tell.
bool HttpConnection::has_input() {
    return state_->buffer.size() > 0 ||
           state_->receive(Budget(usual_ack_timeout), TcpStream::Limit::NoWait) != asio::error::would_block;
}

void HttpConnection::set_ack_timeout(Seconds timeout) {
    state_->tcp.set_option(IPPROTO_TCP, TCP_USER_TIMEOUT, static_cast<int>(Millis(timeout).count()));
}

bool HttpConnection::is_reusable() const {
    const auto& parser = state_->parser;
    return may_be_reused_ && parser && parser->is_done() && parser->keep_alive() &&
           parser->get().result_int() >= 200 && state_->buffer.size() == 0;
}

ConnectionPool::ConnectionPool(const std::filesystem::path& folder)
    : context_(std::make_shared<TlsContext>()) {
    asio::ssl::context& ssl = context_->ssl;
    ssl.set_verify_mode(asio::ssl::verify_peer);
    SSL_CTX_set_min_proto_version(ssl.native_handle(), TLS1_2_VERSION);
    try {
        ssl.load_verify_file(folder / "ca.pem");
        ssl.use_certificate_chain_file(folder / "host.pem");
        ssl.use_private_key_file(folder / "host.pem", asio::ssl::context::pem);
    } catch (const boost::system::system_error& error) {
        throw Error(Code::InvalidArgument, fmt::format("Cannot read ca.pem and host.pem in '{}': {}.",
                                                       folder.string(), error.code().message()));
    }
}

std::unique_ptr<HttpConnection> ConnectionPool::take_idle(const std::string& address) {
    const std::scoped_lock lock(mutex_);
    std::vector<Idle>& idle = idle_[address];
    std::erase_if(idle, [](const Idle& one) { return one.reusable_for.spent(); });
    while (!idle.empty()) {
        std::unique_ptr<HttpConnection> connection = std::move(idle.back().connection);
        idle.pop_back();
        // Input on an idle connection means that the other end has closed it.
        if (!connection->has_input()) {
            return connection;
        }
    }
    return nullptr;
}

std::shared_ptr<HttpConnection> ConnectionPool::take(const std::string& address, const Budget& budget) {
    std::unique_ptr<HttpConnection> connection = take_idle(address);
    if (!connection) {
        connection = std::make_unique<HttpConnection>(*context_, address, budget);
    }
    const auto give_back = [this, address](HttpConnection* used) {
        std::unique_ptr<HttpConnection> owned(used);
        const std::scoped_lock lock(mutex_);
        if (std::vector<Idle>& idle = idle_[address];
            used->is_reusable() && idle.size() < max_idle_connections) {
            idle.push_back({std::move(owned), Budget(reuse_limit)});
        }
    };
    return {connection.release(), give_back};
}

void ConnectionPool::close_idle(const std::string& address) {
    const std::scoped_lock lock(mutex_);
    idle_.erase(address);
}

}  // namespace screenhost::fleet
