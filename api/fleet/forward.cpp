#include "api/fleet/forward.hpp"

#include <fmt/format.h>

#include "api/identity.hpp"
#include "common/text.hpp"

namespace screenhost::api {
namespace {

/// How long a forwarded call may make no progress. The owning host's own limits are shorter, and apply first.
constexpr Seconds forwarding_stall_limit{90};

fleet::Headers without_connection_headers(fleet::Headers headers) {
    for (const char* name : {"connection", "content-length", "date", "expect", "keep-alive", "te", "trailer",
                             "transfer-encoding"}) {
        headers.erase(name);
    }
    std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
    return headers;
}

Error host_is_silent(const fleet::Peer& peer, const std::string& cause) {
    return unavailable(fmt::format("The host '{}' does not answer ({}). Its screens are back when it is.",
                                   peer.name, cause))
        .with("host", peer.name)
        .retry_after(5s);
}

class ForwardedCall {
public:
    ForwardedCall(const Forwarding& call, const fleet::Peer& peer) : call_(call), peer_(peer) {}

    Reply make() {
        try {
            if (!peer_.is_live()) {
                // The host seems down. Use a new connection: a failed connect proves the call never ran.
                call_.member.connections.close_idle(peer_.address);
            }
            owner_ = call_.member.connections.take(peer_.address, budget());
            const bool is_upload = call_.source && request_.method == "PUT" && request_.content_length != 0U;
            return reply_of(is_upload ? upload() : send());
        } catch (const Error& error) {
            if (reading_client_) {
                throw;
            }
            // This host is out of memory for the reply. Do not report that as the other host's failure.
            if (error.code() == Code::RateLimited) {
                throw request_.method == "GET" ? error : error.midway();
            }
            call_.member.connections.close_idle(peer_.address);
            throw failure(error.what());
        }
    }

private:
    Budget budget() const { return Budget(forwarding_stall_limit, call_.member.closing()); }

    Error failure(const std::string& cause) const {
        if (sent_ && request_.method != "GET") {
            return Error(Code::OutcomeUnknown,
                         fmt::format(
                             "The host '{}' stopped answering during the call ({}), which may have run. "
                             "Repeat it with the same Idempotency-Key, or look before you act again.",
                             peer_.name, cause))
                .with("host", peer_.name);
        }
        return host_is_silent(peer_, cause);
    }

    fleet::Headers headers() const {
        fleet::Headers headers = without_connection_headers(request_.headers);
        headers[forwarded_header] = call_.member.name;
        headers["x-forwarded-for"] = client_address(call_.settings, request_);
        if (lower_case(request_.header("upgrade")) == "websocket") {
            headers["connection"] = "upgrade";
        } else {
            headers.erase("upgrade");
        }
        return headers;
    }

    fleet::ResponseHead send() {
        sent_ = true;
        return owner_->request(request_.method, request_.target, headers(), call_.body, budget());
    }

    fleet::ResponseHead upload() {
        const std::optional<std::uint64_t> length = request_.content_length;
        fleet::Headers all = headers();
        all[length ? "content-length" : "transfer-encoding"] = length ? std::to_string(*length) : "chunked";
        // Wait for the owning host to accept the call before asking the client for the body.
        all["expect"] = "100-continue";
        fleet::ResponseHead head = owner_->request(request_.method, request_.target, all, {}, budget());
        if (head.status != 100 || !send_body(length)) {
            owner_->forbid_reuse();
        }
        return head.status == 100 ? owner_->read_head(budget()) : head;
    }

    /// Returns false if the owning host answers or disconnects before the body ends. Its reply may say why.
    bool send_body(std::optional<std::uint64_t> length) {
        owner_->set_ack_timeout(forwarding_stall_limit);
        // Uploads are atomic, so the call can have no effect until the last byte, which sets `sent_`.
        for (std::uint64_t left = length.value_or(std::numeric_limits<std::uint64_t>::max()); !sent_;) {
            reading_client_ = true;
            const std::string_view piece = call_.source(Budget(30s, call_.member.closing()));
            reading_client_ = false;
            if (owner_->has_input()) {
                return false;
            }
            left -= piece.size();
            sent_ = piece.empty() || left == 0;
            try {
                length ? owner_->write(piece, budget())
                       : owner_->write(fmt::format("{:x}\r\n{}\r\n", piece.size(), piece), budget());
            } catch (const Error&) {
                return false;
            }
        }
        return true;
    }

    Reply reply_of(const fleet::ResponseHead& head) {
        if (!head.headers.contains("request-id")) {
            // With no Request-Id, the reply is from the host's HAProxy. Its 503 means the call never arrived.
            sent_ = sent_ && head.status != 503;
            throw unavailable(head.status == 503 ? "its server is not running"
                                                 : fmt::format("its proxy says {}", head.status));
        }
        Reply reply{head.status, without_connection_headers(head.headers)};
        const std::stop_token stop = call_.member.closing();
        if (head.status == 101) {
            reply.headers["connection"] = "upgrade";
            owner_->become_raw();
            reply.relay = owner_;
        } else if (request_.method == "GET" && head.status < 300 &&
                   (head.length > 16U << 10 || head.headers.contains("transfer-encoding"))) {
            reply.stream_size = head.length;
            reply.stream = [owner = owner_, stop] {
                return owner->read_piece(Budget(forwarding_stall_limit, stop));
            };
        } else {
            // Reserve 4 times the size, for the string's growth while reading and an MCP tool's parsed copy.
            call_.memory.reserve(4 * head.length.value_or(0), budget().at_most(20s));
            reply.body = owner_->read_body(budget());
        }
        return reply;
    }

    const Forwarding& call_;
    const fleet::Peer& peer_;
    const Request& request_ = call_.request;
    std::shared_ptr<fleet::HttpConnection> owner_;
    /// Whether the whole request may have reached the owning host.
    bool sent_ = false;
    bool reading_client_ = false;
};

}  // namespace

Reply Forwarding::to(const fleet::Peer& peer) const {
    return ForwardedCall(*this, peer).make();
}

std::shared_ptr<Duplex> connect_raw(fleet::Member& member, const fleet::Peer& peer,
                                    screens::Gate::Seat seat) {
    try {
        const auto owner =
            member.connections.take(peer.address, Budget(forwarding_stall_limit, member.closing()));
        owner->become_raw();
        return {owner.get(), [owner, seat = std::move(seat)](Duplex* /*owner*/) {}};
    } catch (const Error& error) {
        throw host_is_silent(peer, error.what());
    }
}

bool was_forwarded(const Request& request) {
    return !request.header(forwarded_header).empty();
}

}  // namespace screenhost::api
