#include "guest/core/server.hpp"

namespace screenhost::guest {

wire::Failure failure_of(const std::exception& error) {
    constexpr std::size_t longest_message = 8192;
    const auto* refusal = dynamic_cast<const wire::Refusal*>(&error);
    return {refusal != nullptr ? refusal->fault() : wire::Fault::Unavailable,
            std::string(error.what()).substr(0, longest_message)};
}

void Responder::fail(const std::exception& error) const {
    send(wire::Kind::Failure, failure_of(error));
}

void Server::serve() {
    while (port_.await_host()) {
        if (greet(wire::Kind::Announce, 0, 0)) {
            converse();
        }
        end_session();
    }
}

void Server::converse() {
    while (const std::size_t count = port_.read(reader_.space())) {
        reader_.filled(count);
        bool connected = true;
        while (const auto frame = reader_.next()) {
            const wire::Header& header = frame->header;
            if (header.kind == wire::Kind::Hello && frame->payload.size() == sizeof(std::uint64_t)) {
                end_session();
                connected = greet(wire::Kind::Welcome, wire::new_nonce(), frame->as<std::uint64_t>());
                tell_listeners(true);
            } else if (header.kind == wire::Kind::Request && session_ != 0 && header.session == session_) {
                dispatch(*frame);
            }
        }
        if (!connected) {
            return;
        }
    }
}

bool Server::greet(wire::Kind kind, wire::Session session, std::uint64_t nonce) {
    const std::lock_guard lock(writing_);
    session_ = session;
    return port_.write(wire::make_greeting(kind, session, nonce));
}

void Server::dispatch(const wire::Frame& frame) {
    const Responder responder(*this, frame.header);
    try {
        const auto handler = handlers_.find(frame.header.tag);
        if (handler == handlers_.end()) {
            throw wire::Refusal(
                wire::Fault::Unavailable,
                "The guest's helper is too old for this call, and is being updated. Try again.");
        }
        handler->second(frame, responder);
    } catch (const std::exception& error) {
        responder.fail(error);
    }
}

void Server::end_session() {
    if (session_.exchange(0) != 0) {
        tell_listeners(false);
    }
}

void Server::tell_listeners(bool open) {
    for (const auto& listener : session_listeners_) {
        listener(open);
    }
}

void Server::send(wire::Session session, std::string_view frame) {
    const std::lock_guard lock(writing_);
    if (session != 0 && session == session_) {
        // A failed write is ignored. It means that the host has gone, and the next host starts a new session.
        port_.write(frame);
    }
}

}  // namespace screenhost::guest
