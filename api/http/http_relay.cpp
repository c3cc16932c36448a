#include "api/http/http_relay.hpp"

#include <sstream>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "common/error.hpp"

namespace screenhost::api {
namespace {

namespace http = boost::beast::http;

/// The playbook's HAProxy allows a minute more.
constexpr Seconds http_silence_limit{300};
constexpr std::uint32_t max_response_head_bytes = 32 << 10;

/// A Beast body that keeps nothing. The parser only has to find where a message ends.
struct SkippedBody {
    struct value_type {};

    struct reader {
        reader(const auto& /*head*/, value_type& /*body*/) {}

        static void init(const auto& /*length*/, boost::system::error_code& error) { error = {}; }
        static void finish(boost::system::error_code& error) { error = {}; }
        static std::size_t put(const auto& bytes, boost::system::error_code& error) {
            error = {};
            return boost::asio::buffer_size(bytes);
        }
    };
};

Error bad_gateway(const std::string& cause) {
    return {Code::PortUnreachable, "The program on the guest's port gave no HTTP/1 answer: " + cause +
                                       ". For any other protocol, or for TLS, use a tunnel."};
}

std::string text_of(const auto& head) {
    std::ostringstream text;
    text << head;
    return std::move(text).str();
}

/// Gives the parser as many of the bytes as belong to its message, and returns how many those are.
template <bool is_request>
std::size_t parse_some(http::basic_parser<is_request>& parser, std::string_view bytes) {
    boost::system::error_code error;
    const std::size_t used =
        bytes.empty() || parser.is_done() ? 0 : parser.put(boost::asio::buffer(bytes), error);
    if (error && error != http::error::need_more) {
        throw is_request
            ? Error(Code::InvalidArgument, "The request's body is malformed: " + error.message() + ".")
            : bad_gateway(error.message());
    }
    return used;
}

/// Refuses a line feed in a chunk's extension. Beast allows one, and a proxy may end the line there.
struct ChunkHeadCheck {
    void operator()(std::uint64_t /*size*/, boost::beast::string_view extensions,
                    boost::system::error_code& error) const {
        if (extensions.find_first_of("\r\n") != boost::beast::string_view::npos) {
            error = http::error::bad_chunk_extension;
        }
    }
};

/// Releases the held bytes that belong to the parser's message.
template <bool is_request>
void release_message(http::basic_parser<is_request>& parser, Flow& flow) {
    flow.release(parse_some(parser, flow.held));
    // Beast takes the line end behind a chunk only with the next chunk. Some clients show no chunk without
    // it.
    if (!parser.is_done() && flow.held.starts_with("\r\n")) {
        flow.release_early(2);
    }
}

/// Removes the headers that are about one connection. Those of an upgrade stay.
void drop_connection_headers(http::fields& head, bool is_upgrade) {
    head.erase(http::field::keep_alive);
    head.erase(http::field::proxy_connection);
    head.erase(http::field::connection);
    if (is_upgrade) {
        head.set(http::field::connection, "Upgrade");
    }
}

class RequestRelay {
public:
    RequestRelay(Passage& passage, RequestHead head, const std::function<void(ResponseHead&)>& edit)
        : passage_(passage),
          edit_(edit),
          is_head_(head.method() == http::verb::head),
          may_upgrade_(head.count(http::field::upgrade) != 0),
          knows_interim_(head.version() == 11),
          client_keeps_(head.version() == 11 &&
                        !http::token_list(head[http::field::connection]).exists("close")) {
        // Answer this here. A server that speaks HTTP/1.0 never would, and the client would wait.
        if (knows_interim_ && boost::beast::iequals(head[http::field::expect], "100-continue")) {
            head.erase(http::field::expect);
            down_.insert("HTTP/1.1 100 Continue\r\n\r\n");
        }
        drop_connection_headers(head, may_upgrade_);
        up_.held.insert(0, text_of(head));
        request_.header_limit(2 * max_response_head_bytes);
        request_.body_limit(UINT64_MAX);
        request_.eager(true);
        await_response();
    }

    Reusable run() try {
        while (!is_upgraded_ && !(response_has_ended() && down_.is_sent())) {
            const bool received_up = up_.receive();
            release_request();
            const bool received_down = !response_has_ended() && down_.receive();
            release_response();
            const bool sent = passage_.send();
            if (down_.receiver_has_gone()) {
                return {};
            }
            if (!received_up && !received_down && !sent && !passage_.wait(http_silence_limit)) {
                throw bad_gateway("it was silent for too long");
            }
        }
        if (is_upgraded_) {
            relay(passage_);
            return {};
        }
        const bool is_whole = request_.is_done() && up_.is_sent() && !up_.source_has_ended();
        return {is_whole && client_keeps_,
                is_whole && service_keeps_ && !up_.receiver_has_gone() && down_.held.empty()};
    } catch (const Error& error) {
        if (response_has_begun_) {
            throw ResponseCutShort(error.what());
        }
        throw;
    }

private:
    void await_response() {
        response_.emplace();
        response_->header_limit(max_response_head_bytes);
        response_->body_limit(UINT64_MAX);
        response_->skip(is_head_);
        response_->on_chunk_header(check_chunk_head_);
    }

    bool response_has_ended() const {
        return response_has_begun_ &&
               (response_->is_done() || (response_->need_eof() && down_.source_has_ended()));
    }

    void release_request() {
        release_message(request_, up_);
        if (!request_.is_done() && (up_.is_full() || up_.source_has_ended())) {
            throw Error(Code::InvalidArgument, "The request's body ended early, or is malformed.");
        }
    }

    void release_response() {
        while (!response_has_begun_ && read_response_head()) {
        }
        if (response_has_begun_ && !is_upgraded_) {
            release_message(*response_, down_);
        }
        if (!is_upgraded_ && !response_has_ended() && (down_.is_full() || down_.source_has_ended())) {
            throw bad_gateway(down_.source_has_ended() ? "it closed the connection" : "a line is too long");
        }
    }

    /// Returns whether a whole head has come. An informational response is followed by another.
    bool read_response_head() {
        down_.held.erase(0, parse_some(*response_, down_.held));
        if (!response_->is_header_done()) {
            return false;
        }
        ResponseHead head = response_->get().base();
        // A proxy would take such a response as the final one, and the next as the answer to another request.
        if (head.result_int() < 100) {
            throw bad_gateway("its status is below 100");
        }
        is_upgraded_ = head.result() == http::status::switching_protocols;
        if (is_upgraded_ && !may_upgrade_) {
            throw bad_gateway("it switched protocols unasked");
        }
        response_has_begun_ = is_upgraded_ || head.result_int() >= 200;
        service_keeps_ = response_->keep_alive();
        client_keeps_ = client_keeps_ && !response_->need_eof();
        drop_connection_headers(head, is_upgraded_);
        if (response_has_begun_ && !is_upgraded_ && !client_keeps_) {
            head.set(http::field::connection, "close");
        }
        head.version(11);
        edit_(head);
        if (response_has_begun_ || knows_interim_) {
            down_.insert(text_of(head));
        }
        response_has_begun_ ? response_->eager(true) : await_response();
        return true;
    }

    Passage& passage_;
    Flow& up_ = passage_.up;
    Flow& down_ = passage_.down;
    const std::function<void(ResponseHead&)>& edit_;
    const bool is_head_;
    const bool may_upgrade_;
    /// Whether the client's HTTP has informational responses.
    const bool knows_interim_;
    ChunkHeadCheck check_chunk_head_;
    bool client_keeps_;
    bool service_keeps_ = false;
    http::request_parser<SkippedBody> request_;
    std::optional<http::response_parser<SkippedBody>> response_;
    bool response_has_begun_ = false;
    bool is_upgraded_ = false;
};

}  // namespace

Reusable relay_request(Passage& passage, RequestHead head, const std::function<void(ResponseHead&)>& edit) {
    return RequestRelay(passage, std::move(head), edit).run();
}

std::pair<ResponseHead, std::string> fetch(Duplex& service, const RequestHead& head, const Budget& budget) {
    constexpr std::size_t max_bytes = 64 << 10;
    service.send_all(text_of(head), budget);
    http::response_parser<http::string_body> parser;
    parser.body_limit(max_bytes);
    parser.eager(true);
    for (std::string held; !parser.is_done(); held.erase(0, parse_some(parser, held))) {
        const std::string_view piece = service.await_bytes(budget);
        if (piece.empty() || held.append(piece).size() > 2 * max_bytes) {
            throw bad_gateway("it closed the connection, or said too much");
        }
    }
    return {parser.get().base(), std::move(parser.get().body())};
}

}  // namespace screenhost::api
