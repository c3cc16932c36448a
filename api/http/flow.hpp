#pragma once

#include <string>

#include "common/system/duplex.hpp"

namespace screenhost::api {

/// One direction of a connection that the server passes on. It reads more only once it has sent all it had.
class Flow {
public:
    Flow(Duplex& from, Duplex& to) : from_(from), to_(to) {}

    /// The bytes that have come and are not yet released.
    std::string held;

    /// Lets the first `count` held bytes be sent.
    void release(std::size_t count);
    /// The same, but the bytes also stay held, for a parser that has yet to read them.
    void release_early(std::size_t count);
    void release_all() { release(held.size()); }
    /// Sends other bytes, behind those released so far.
    void insert(std::string_view bytes) { released_.append(bytes); }

    // These two never block, and return whether they did anything.
    bool receive();
    /// If the receiver takes no more, this drops the bytes, so that the other direction can still be read.
    bool send();

    bool can_receive() const { return !source_has_ended_ && is_sent() && held.size() < max_held; }
    bool is_sent() const { return released_.empty(); }
    bool source_has_ended() const { return source_has_ended_; }
    bool receiver_has_gone() const { return receiver_has_gone_; }
    /// Whether so much is held that no more is read.
    bool is_full() const { return held.size() >= max_held; }

private:
    static constexpr std::size_t max_held = 64 << 10;

    Duplex& from_;
    Duplex& to_;
    std::string released_;
    std::size_t released_early_ = 0;
    std::size_t sent_ = 0;
    bool source_has_ended_ = false;
    bool receiver_has_gone_ = false;
};

/// A client's connection to a service, with a Flow each way.
struct Passage {
    Passage(Duplex& client_end, Duplex& service_end) : client(client_end), service(service_end) {}

    /// Sends what can be sent, and passes the client's end on. Returns whether it did anything.
    bool send();
    /// Waits until more can be done. Returns false if the client has gone, or after `silence`.
    bool wait(Seconds silence);

    Duplex& client;
    Duplex& service;
    Flow up{client, service};
    Flow down{service, client};
};

/// Passes all bytes on as they are, until the service has ended or the client has gone.
void relay(Passage& passage);

}  // namespace screenhost::api
