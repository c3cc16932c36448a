#include "api/fleet/forward.hpp"

#include <poll.h>
#include <spdlog/fmt/fmt.h>

#include "api/http/stream.hpp"
#include "api/identity.hpp"
#include "common/text.hpp"

namespace screenhost::api {
namespace {

constexpr const char* forwarded_header = "screenhost-forwarded";
/// Longer than the owner's own limits on a call, and on a stall in a transfer.
constexpr Seconds forwarding_stall_limit{90};

fleet::Headers without_connection_headers(fleet::Headers headers) {
    for (const char* name : {"connection", "content-length", "date", "expect", "keep-alive", "te", "trailer",
                             "transfer-encoding"}) {
        headers.erase(name);
    }
    std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
    return headers;
}

/// Until either end leaves.
void carry_both_ways(Stream& client, fleet::Wire& wire, const std::stop_token& stop) {
    fleet::TlsSocket& owner = wire.socket();
    const auto pass_down = [&](std::string_view bytes) {
        client.set_budget(Budget(forwarding_stall_limit, stop), Stream::Limit::Stall);
        while (!bytes.empty()) {
            bytes.remove_prefix(client.write_some(boost::asio::buffer(bytes)));
        }
    };
    // A viewer that reads slowly holds up the owner, which then sends less.
    owner.set_patience(forwarding_stall_limit);
    pass_down(wire.take_unread());
    std::string piece(64 << 10, '\0');
    for (;;) {
        std::array<pollfd, 2> ends{{{client.socket().get(), POLLIN, 0}, {owner.fd().get(), POLLIN, 0}}};
        TEMP_FAILURE_RETRY(::poll(ends.data(), ends.size(), owner.has_input() ? 0 : -1));
        const Budget budget(forwarding_stall_limit, stop);
        if (ends[0].revents != 0) {
            client.set_budget(budget);
            owner.write({piece.data(), client.read_some(boost::asio::buffer(piece))}, budget);
        }
        if (owner.has_input()) {
            const std::size_t size = owner.read(piece.data(), piece.size(), budget);
            if (size == 0) {
                return;
            }
            pass_down({piece.data(), size});
        }
    }
}

class ForwardedCall {
public:
    ForwardedCall(const Forwarding& call, const fleet::Peer& peer) : call_(call), peer_(peer) {}

    Reply make() {
        try {
            if (!peer_.is_live()) {
                // On a new connection, a failure is known to come before the call.
                call_.member.wires.forget(peer_.address);
            }
            wire_ = call_.member.wires.take(peer_.address, patience());
            return reply_of(is_upload() ? upload() : send());
        } catch (const Error& error) {
            if (reading_client_) {
                throw;
            }
            // This host has no memory for the reply, which is no fault of the other's.
            if (error.code() == Code::RateLimited) {
                throw call_.request.method == "GET" ? error : error.midway();
            }
            call_.member.wires.forget(peer_.address);
            throw failure(error.what());
        }
    }

private:
    Budget patience() const { return Budget(forwarding_stall_limit, call_.member.closing()); }
    bool is_upload() const { return call_.source && call_.request.method == "PUT"; }

    Error failure(const std::string& cause) const {
        if (sent_ && call_.request.method != "GET") {
            return Error(Code::OutcomeUnknown,
                         fmt::format(
                             "The host '{}' stopped answering during the call ({}), which may have run. "
                             "Repeat it with the same Idempotency-Key, or look before you act again.",
                             peer_.name, cause))
                .with("host", peer_.name);
        }
        return unavailable(fmt::format("The host '{}' does not answer ({}). Its screens are back when it is.",
                                       peer_.name, cause))
            .with("host", peer_.name)
            .retry_after(5s);
    }

    fleet::Headers headers() const {
        fleet::Headers headers = without_connection_headers(call_.request.headers);
        headers.emplace("host", peer_.address);
        headers[forwarded_header] = call_.member.name;
        headers["x-forwarded-for"] = client_address(call_.settings, call_.request);
        if (lower_case(call_.request.header("upgrade")) == "websocket") {
            headers["connection"] = "upgrade";
        } else {
            headers.erase("upgrade");
        }
        return headers;
    }

    fleet::Head send() {
        fleet::Headers all = headers();
        if (call_.request.method != "GET" || !call_.body.empty()) {
            all["content-length"] = std::to_string(call_.body.size());
        }
        sent_ = true;
        wire_->send(call_.request.method, call_.request.target, all, call_.body, patience());
        return wire_->read_head(patience());
    }

    fleet::Head upload() {
        const std::optional<std::uint64_t> length = call_.request.content_length;
        if (length == 0U) {
            return send();
        }
        fleet::Headers all = headers();
        all[length ? "content-length" : "transfer-encoding"] = length ? std::to_string(*length) : "chunked";
        // The client is then asked for its body only if the owner takes the call.
        all["expect"] = "100-continue";
        wire_->send(call_.request.method, call_.request.target, all, {}, patience());
        fleet::Head head = wire_->read_head(patience());
        if (head.status != 100) {
            cut_short_ = true;
            return head;
        }
        fleet::TlsSocket& owner = wire_->socket();
        owner.set_patience(forwarding_stall_limit);
        // A file is whole or absent, so until its last byte nothing has happened.
        for (std::uint64_t left = length.value_or(std::numeric_limits<std::uint64_t>::max()); !sent_;) {
            reading_client_ = true;
            const std::string_view piece = call_.source(Budget(30s, call_.member.closing()));
            reading_client_ = false;
            if (owner.has_input()) {
                cut_short_ = true;
                break;
            }
            left -= piece.size();
            sent_ = piece.empty() || left == 0;
            try {
                length ? owner.write(piece, patience())
                       : owner.write(fmt::format("{:x}\r\n{}\r\n", piece.size(), piece), patience());
            } catch (const Error&) {
                // Its reason may be there to read.
                cut_short_ = true;
                break;
            }
        }
        return wire_->read_head(patience());
    }

    Reply reply_of(const fleet::Head& head) {
        if (!head.headers.contains("request-id")) {
            // The proxy's own reply. This one means that it could not connect to its server.
            sent_ = sent_ && head.status != 503;
            throw unavailable(head.status == 503 ? "its server is not running"
                                                 : fmt::format("its proxy says {}", head.status));
        }
        Reply reply{head.status, without_connection_headers(head.headers)};
        const std::stop_token stop = call_.member.closing();
        if (head.status == 101) {
            reply.headers["connection"] = "upgrade";
            reply.tunnel = [wire = wire_, stop](Stream& client) { carry_both_ways(client, *wire, stop); };
        } else if (call_.request.method == "GET" && head.status < 300 && head.length > 16U << 10) {
            reply.stream_size = head.length.value_or(0);
            reply.stream = [wire = wire_, stop] {
                return wire->read_piece(Budget(forwarding_stall_limit, stop));
            };
        } else {
            // The text grows as it is read, and an MCP tool parses it.
            call_.memory.reserve(4 * head.length.value_or(0), patience().at_most(20s));
            reply.body = wire_->read_rest(patience());
        }
        if (cut_short_) {
            wire_->take_unread();
        }
        return reply;
    }

    const Forwarding& call_;
    const fleet::Peer& peer_;
    std::shared_ptr<fleet::Wire> wire_;
    bool sent_ = false;
    bool reading_client_ = false;
    /// The owner has not had all of the request, so the connection is of no further use.
    bool cut_short_ = false;
};

}  // namespace

Reply Forwarding::to(const fleet::Peer& peer) const {
    return ForwardedCall(*this, peer).make();
}

bool was_forwarded(const Request& request) {
    return !request.header(forwarded_header).empty();
}

}  // namespace screenhost::api
