#pragma once

#include <atomic>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "api/http/rest_server.hpp"

namespace screenhost::api {

/// One client's connection. It has a thread to itself, so a slow client holds up nobody else.
class Connection {
public:
    Connection(Fd socket, screens::Service& service, Metrics& metrics, fleet::Member* fleet,
               RestServer& rest);

    /// Answers requests until the client leaves or breaks a limit.
    void serve() noexcept;

    // For other threads.
    void shut(int how) const { stream_.shut(how); }
    /// Since when it has had no call under way; the far future while it has one.
    Budget::Steady::time_point idle_since() const { return idle_since_; }

private:
    using Parser = boost::beast::http::request_parser<boost::beast::http::buffer_body>;

    /// False if the connection cannot be used again.
    bool serve_one();
    Reply answer(Parser& parser, Exchange& exchange);
    void arrive(Exchange& exchange);
    std::string read_body(Parser& parser, Exchange& exchange);
    std::string_view read_piece(Parser& parser);
    void send(Reply reply, bool keep_alive, bool head_only, const std::stop_token& interruption);

    screens::Service& service_;
    Metrics& metrics_;
    fleet::Member* fleet_;
    RestServer& rest_;
    Stream stream_;
    const std::string peer_ = stream_.peer();
    std::optional<Stream> upstream_;
    boost::beast::flat_buffer buffer_;
    std::string piece_;
    bool owes_continue_ = false;
    std::atomic<Budget::Steady::time_point> idle_since_{Budget::Steady::now()};
};

}  // namespace screenhost::api
