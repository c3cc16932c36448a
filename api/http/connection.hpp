#pragma once

#include <atomic>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "api/exchange.hpp"
#include "api/http/rest_server.hpp"
#include "api/ports/port_proxy.hpp"

namespace screenhost::api {

/// One client's connection. It has a thread to itself, so a slow client holds up nobody else.
class Connection {
public:
    Connection(Fd socket, const Server& server, RestServer& rest)
        : server_(server), rest_(rest), stream_(std::move(socket)) {}

    /// Answers requests until the client leaves or breaks a limit.
    void serve() noexcept;

    // shut() and idle_since() may be called from any thread.
    void shut(int how) const { stream_.shut(how); }
    /// When the connection's last call ended. While a call is under way, this is the far future.
    Budget::Steady::time_point idle_since() const { return idle_since_; }

private:
    using Parser = boost::beast::http::request_parser<boost::beast::http::buffer_body>;

    /// Serves one request. Returns false if the connection cannot be used again.
    bool serve_one();
    /// Passes a request on to a guest's port. Returns false if the connection cannot be used again.
    bool visit_port(Parser& parser, const Request& request, const PortVisit& visit, Exchange& exchange);
    /// Makes the connection a WebSocket, and returns when that has ended.
    void upgrade(Parser& parser, Reply reply);
    std::string take_unread();
    /// Returns a whole HTTP response from Pistache, or a reply that is still to be written.
    std::variant<std::string, Reply> answer(Parser& parser, const Request& request, Exchange& exchange);
    Transport transport_for(Parser& parser);
    std::string_view read_piece(Parser& parser);
    Reply with_connection_headers(Reply reply, const Parser& parser) const;
    void send(Reply reply, bool head_only, const std::stop_token& interruption);
    void send_stream(const Reply& reply, const std::stop_token& interruption);

    const Server server_;
    RestServer& rest_;
    TcpStream stream_;
    const std::string peer_ = stream_.peer();
    /// The connection to Pistache.
    std::optional<RestServer::Upstream> upstream_;
    PortProxy ports_{server_, stream_.socket()};
    boost::beast::flat_buffer buffer_;
    std::string piece_;
    bool client_awaits_continue_ = false;
    bool client_knows_chunks_ = true;
    std::atomic<Budget::Steady::time_point> idle_since_{Budget::Steady::now()};
};

}  // namespace screenhost::api
