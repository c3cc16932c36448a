#include "api/http/connection.hpp"

#include <boost/asio/write.hpp>
#include <boost/beast/http.hpp>
#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include "api/http/pages.hpp"
#include "api/http/websocket.hpp"
#include "common/scope_guard.hpp"

namespace screenhost::api {
namespace {

namespace http = boost::beast::http;

constexpr Seconds idle_limit{120};
constexpr Seconds head_limit{10};
/// How long sending a reply may stall, because the client is not reading, before the connection is closed.
constexpr Seconds send_limit{60};
constexpr std::uint32_t max_head_bytes = 32 << 10;

Request request_of(const http::request_parser<http::buffer_body>& parser, const std::string& peer) {
    const auto& head = parser.get();
    Request request{
        .method = std::string(head.method_string()), .target = std::string(head.target()), .peer = peer};
    for (const auto& field : head) {
        std::string& value = request.headers[lower_case(std::string(field.name_string()))];
        // Repeats of these two headers are joined. For any other header, the last value wins.
        const bool list =
            field.name() == http::field::cookie || field.name() == http::field::sec_websocket_protocol;
        if (list && !value.empty()) {
            value += field.name() == http::field::cookie ? ';' : ',';
        } else {
            value.clear();
        }
        value += std::string(field.value());
    }
    if (parser.content_length()) {
        request.content_length = *parser.content_length();
    }
    return request;
}

Error unreadable(const boost::system::error_code& error) {
    if (error == http::error::header_limit) {
        return Error(Code::PayloadTooLarge, "The request's URL and headers are over 32 KiB.")
            .with("limit_bytes", max_head_bytes);
    }
    if (error == boost::asio::error::timed_out) {
        return {Code::InvalidArgument, "The rest of the request did not arrive in time."};
    }
    return {Code::InvalidArgument, "The request is not whole, plain HTTP/1.1: " + error.message() + "."};
}

bool can_be_reused(const http::request_parser<http::buffer_body>& parser) {
    return parser.is_done() && parser.keep_alive();
}

}  // namespace

void Connection::serve() noexcept {
    try {
        while (serve_one()) {
        }
    } catch (const std::exception& error) {
        spdlog::debug("A connection ended: {}", error.what());
    }
    stream_.shut(SHUT_RDWR);
    ports_.drop_kept();
}

bool Connection::serve_one() {
    if (buffer_.size() == 0) {
        ports_.await_next_request();
    }
    stream_.set_budget(Budget(idle_limit));
    if (buffer_.size() == 0 && !stream_.await_input()) {
        return false;
    }
    Parser parser;
    parser.header_limit(max_head_bytes);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    stream_.set_budget(Budget(head_limit));
    boost::system::error_code error;
    http::read_header(stream_, buffer_, parser, error);
    if (error == http::error::end_of_stream) {
        return false;
    }
    client_awaits_continue_ = boost::beast::iequals(parser.get()[http::field::expect], "100-continue");
    client_knows_chunks_ = parser.get().version() >= 11;

    const Request request = error ? Request() : request_of(parser, peer_);
    Exchange exchange(server_, request);
    if (const std::optional<PortVisit> visit = find_port_visit(request)) {
        return visit_port(parser, request, *visit, exchange);
    }
    ports_.drop_kept();
    auto response = error ? with_connection_headers(exchange.refuse(unreadable(error)), parser)
                          : answer(parser, request, exchange);
    if (auto* const reply = std::get_if<Reply>(&response); reply == nullptr) {
        stream_.set_budget(Budget(send_limit), TcpStream::Limit::Stall);
        boost::asio::write(stream_, boost::asio::buffer(std::get<std::string>(response)));
    } else if (reply->status == 101) {
        upgrade(parser, std::move(*reply));
        return false;
    } else {
        send(std::move(*reply), request.method == "HEAD", exchange.interruption());
    }
    idle_since_ = Budget::Steady::now();
    // Free the body buffer, so that an idle connection does not hold the memory of a large request.
    piece_.clear();
    piece_.shrink_to_fit();
    if (!parser.is_done()) {
        stream_.linger();
    }
    return can_be_reused(parser);
}

std::string Connection::take_unread() {
    std::string unread(static_cast<const char*>(buffer_.data().data()), buffer_.size());
    buffer_.clear();
    return unread;
}

bool Connection::visit_port(Parser& parser, const Request& request, const PortVisit& visit,
                            Exchange& exchange) {
    idle_since_ = Budget::Steady::time_point::max();
    std::string unread = take_unread();
    bool is_reusable = false;
    try {
        is_reusable = ports_.serve(request, visit, parser.get().base(), unread);
    } catch (const std::exception& error) {
        Reply reply = with_connection_headers(exchange.refuse(as_error(error)), parser);
        reply.headers["Connection"] = "close";
        send(std::move(reply), request.method == "HEAD", {});
    }
    idle_since_ = Budget::Steady::now();
    buffer_.commit(boost::asio::buffer_copy(buffer_.prepare(unread.size()), boost::asio::buffer(unread)));
    if (!is_reusable) {
        stream_.linger();
    }
    return is_reusable;
}

void Connection::upgrade(Parser& parser, Reply reply) {
    upstream_.reset();
    if (reply.conversation) {
        return serve_websocket(stream_.socket(), parser.get().base(), std::move(reply));
    }
    const std::shared_ptr<Duplex> service = std::move(reply.relay);
    send(std::move(reply), true, {});
    SocketDuplex client(stream_.socket());
    client.detect_loss();
    Passage passage(client, *service);
    passage.up.held = take_unread();
    // End the client's connection before the service's, since a take-over waits only for the latter.
    const ScopeGuard end([this] { stream_.shut(SHUT_WR); });
    relay(passage);
}

std::variant<std::string, Reply> Connection::answer(Parser& parser, const Request& request,
                                                    Exchange& exchange) {
    try {
        const Url url = parse_url(request.target);
        if (std::optional<Reply> page = find_page(request, url)) {
            return with_connection_headers(exchange.conclude(std::move(*page)), parser);
        }
        return rest_.serve(upstream_ ? *upstream_ : upstream_.emplace(rest_.connect()), exchange.id(),
                           request.method, url.segments, [&](const Route& route, PathParameters path) {
                               return with_connection_headers(
                                   exchange.serve(route, std::move(path), url.query, transport_for(parser)),
                                   parser);
                           });
    } catch (const std::exception& exception) {
        const Error error = as_error(exception);
        if (error.code() != Code::NotFound) {
            // Drop the connection to Pistache, which the error may have left in the middle of a request.
            upstream_.reset();
        }
        return with_connection_headers(exchange.refuse(error), parser);
    }
}

Transport Connection::transport_for(Parser& parser) {
    const auto source = [this, &parser](TcpStream::Limit limit) {
        return [this, &parser, limit](const Budget& budget) {
            stream_.set_budget(budget, limit);
            return read_piece(parser);
        };
    };
    return {source(TcpStream::Limit::Total), source(TcpStream::Limit::Stall),
            [this] { idle_since_ = Budget::Steady::time_point::max(); }};
}

std::string_view Connection::read_piece(Parser& parser) {
    if (parser.is_done()) {
        return {};
    }
    boost::system::error_code error;
    // Send "100 Continue" only when the body is first needed, so a refused call's body is never sent.
    if (std::exchange(client_awaits_continue_, false)) {
        constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
        boost::asio::write(stream_, boost::asio::buffer(go_on), error);
        if (error) {
            throw unreadable(error);
        }
    }
    piece_.resize(std::min<std::uint64_t>(256 << 10, parser.content_length_remaining().value_or(256 << 10)));
    buffer_.reserve(std::min<std::size_t>(piece_.size(), 65'536));
    http::buffer_body::value_type& body = parser.get().body();
    body.data = piece_.data();
    body.size = piece_.size();
    http::read(stream_, buffer_, parser, error);
    if (error && error != http::error::need_buffer) {
        throw unreadable(error);
    }
    return {piece_.data(), piece_.size() - body.size};
}

Reply Connection::with_connection_headers(Reply reply, const Parser& parser) const {
    const std::time_t now = std::chrono::system_clock::to_time_t(server_.service.context.clock.now());
    reply.headers["Date"] = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
    if (reply.status != 101 && !can_be_reused(parser)) {
        reply.headers["Connection"] = "close";
    }
    return reply;
}

void Connection::send(Reply reply, bool head_only, const std::stop_token& interruption) {
    http::response<http::string_body> response(static_cast<http::status>(reply.status), 11);
    for (const auto& [name, value] : reply.headers) {
        response.set(name, value);
    }
    if (reply.stream && !reply.stream_size) {
        client_knows_chunks_ ? response.chunked(true) : response.keep_alive(false);
    } else if (reply.status > 101 && response.result() != http::status::no_content &&
               response.result() != http::status::not_modified) {
        response.content_length(reply.stream ? *reply.stream_size : reply.body.size());
    }
    stream_.set_budget(Budget(send_limit), TcpStream::Limit::Stall);
    if (reply.stream) {
        http::response_serializer<http::string_body> head(response);
        http::write_header(stream_, head);
        return send_stream(reply, interruption);
    }
    if (!head_only) {
        response.body() = std::move(reply.body);
    }
    http::write(stream_, response);
}

// A failure here closes the connection, and the client sees that the body is short.
void Connection::send_stream(const Reply& reply, const std::stop_token& interruption) {
    const bool is_chunked = !reply.stream_size && client_knows_chunks_;
    for (std::uint64_t left = reply.stream_size.value_or(UINT64_MAX); left > 0;) {
        const std::string_view piece = reply.stream().substr(0, left);
        stream_.set_budget(Budget(send_limit, interruption), TcpStream::Limit::Stall);
        if (piece.empty() && reply.stream_size) {
            throw Error(Code::Internal, "A file ended early.");
        }
        if (piece.empty()) {
            // Without chunks, only the end of the connection can end the body.
            is_chunked ? void(boost::asio::write(stream_, http::make_chunk_last())) : stream_.shut(SHUT_RDWR);
            return;
        }
        is_chunked ? boost::asio::write(stream_, http::make_chunk(boost::asio::buffer(piece)))
                   : boost::asio::write(stream_, boost::asio::buffer(piece));
        left -= piece.size();
    }
}

}  // namespace screenhost::api
