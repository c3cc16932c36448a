#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "guest/core/port.hpp"
#include "guest/wire/frame.hpp"

namespace screenhost::guest {

class Server;

/// A wire::Refusal keeps its fault, and any other error becomes Unavailable.
wire::Failure failure_of(const std::exception& error);

/// Answers one request, from any thread. The answer is dropped if the host's session has ended meanwhile.
class Responder {
public:
    Responder(Server& server, const wire::Header& request) : server_(&server), request_(request) {}

    template <typename Reply>
    void reply(const Reply& reply) const;
    void fail(const std::exception& error) const;
    /// Sends an event, unless the request's session has ended.
    template <typename Event>
    void push(const Event& event) const;

    /// Replies with what `work` returns, or fails with what it throws.
    template <typename Work>
    void answer(Work&& work) const {
        try {
            reply(work());
        } catch (const std::exception& error) {
            fail(error);
        }
    }

private:
    template <typename Message>
    void send(wire::Kind kind, const Message& message) const;

    Server* server_;
    wire::Header request_;
};

/// Serves the host's requests on one port. Register all handlers before calling serve(), which runs them one
/// at a time on the thread that called it.
class Server {
public:
    explicit Server(Port& port) : port_(port) {}

    /// Registers a handler that answers at once. `handler(Request)` returns the reply, or throws.
    template <typename Request, typename Handler>
    void handle(Handler handler) {
        handlers_[Request::tag] = [handler = std::move(handler)](const wire::Frame& frame,
                                                                 const Responder& responder) {
            responder.reply<typename Request::Reply>(handler(frame.as<Request>()));
        };
    }

    /// Registers a handler that may answer later. `handler(Request, Responder)` either throws or answers
    /// through the Responder, which it may pass to another thread.
    template <typename Request, typename Handler>
    void handle_later(Handler handler) {
        handlers_[Request::tag] = [handler = std::move(handler)](const wire::Frame& frame,
                                                                 const Responder& responder) {
            handler(frame.as<Request>(), responder);
        };
    }

    /// Registers a listener, which is called with true when a host's session begins and false when it ends.
    void on_session(std::function<void(bool)> listener) { session_listeners_.push_back(std::move(listener)); }

    /// Sends an event, from any thread. The event is dropped if there is no session.
    template <typename Event>
    void push(const Event& event) {
        const wire::Session session = session_;
        send(session, wire::make_frame({wire::Kind::Event, Event::tag, 0, session}, event));
    }

    /// Serves requests for as long as the port exists. When a host disconnects, waits for the next one.
    void serve();

private:
    friend class Responder;

    void converse();
    bool greet(wire::Kind kind, wire::Session session, std::uint64_t nonce);
    void dispatch(const wire::Frame& frame);
    void end_session();
    void tell_listeners(bool open);
    void send(wire::Session session, std::string_view frame);

    Port& port_;
    std::map<wire::Tag, std::function<void(const wire::Frame&, const Responder&)>> handlers_;
    std::vector<std::function<void(bool)>> session_listeners_;
    wire::FrameReader reader_;
    std::mutex writing_;
    std::atomic<wire::Session> session_ = 0;
};

template <typename Reply>
void Responder::reply(const Reply& reply) const {
    send(wire::Kind::Reply, reply);
}

template <typename Event>
void Responder::push(const Event& event) const {
    server_->send(request_.session,
                  wire::make_frame({wire::Kind::Event, Event::tag, 0, request_.session}, event));
}

template <typename Message>
void Responder::send(wire::Kind kind, const Message& message) const {
    if (request_.id != 0) {
        server_->send(request_.session,
                      wire::make_frame({kind, request_.tag, request_.id, request_.session}, message));
    }
}

}  // namespace screenhost::guest
