#include "machine/guest/link.hpp"

#include <array>

#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/chores.hpp"
#include "common/system/socket.hpp"
#include "common/text.hpp"

namespace screenhost::machine {
namespace {

constexpr auto link_retry_pause = 200ms;
/// With this many frames unsent, the session is reset. Only post() to a guest that has stopped reading can
/// queue so many, since other callers wait for their replies.
constexpr std::size_t most_unsent_frames = 16384;

Error helper_absent() {
    return unavailable("The helper in the guest is not answering. Try again, or restart the screen.");
}

std::string request_frame(const wire::Header& header, std::string_view payload) {
    std::string frame = wire::begin_frame(header);
    frame.reserve(frame.size() + payload.size() + sizeof(wire::Header));
    frame.append(payload);
    try {
        wire::end_frame(frame);
    } catch (const wire::Refusal& refusal) {
        throw error_from({refusal.fault(), refusal.what()});
    }
    return frame;
}

}  // namespace

Error error_from(const wire::Failure& failure) {
    using wire::Fault;
    static const std::map<Fault, Code> codes{
        {Fault::Invalid, Code::InvalidArgument},  {Fault::NotFound, Code::FileNotFound},
        {Fault::Denied, Code::PermissionDenied},  {Fault::NoSpace, Code::NoCapacity},
        {Fault::TooLarge, Code::PayloadTooLarge}, {Fault::Unsupported, Code::UnsupportedCapability}};
    const std::string message = clip(failure.message, 1000);
    return codes.contains(failure.fault) ? Error(codes.at(failure.fault), message) : unavailable(message);
}

Link::Link(std::filesystem::path socket, Listener listener)
    : path_(std::move(socket)), listeners_{std::move(listener)} {
    thread_ = keep_running("talk to a guest's helper", [this](const std::stop_token& stop) { run(stop); });
}

Link::~Link() {
    thread_.request_stop();
    wakeup_.wake();
}

wire::Session Link::await_session(const Budget& budget) {
    std::unique_lock lock(mutex_);
    if (budget.spent() || !budget.wait(session_changed_, lock, [this] { return session_ != 0; })) {
        throw helper_absent();
    }
    return session_;
}

std::shared_ptr<Link::PendingRequest> Link::submit(wire::Tag tag, std::string_view payload,
                                                   wire::Session session) {
    const std::lock_guard lock(mutex_);
    if (session == 0 || session != session_) {
        throw unavailable("The helper in the guest has restarted. Try again.");
    }
    auto request = std::make_shared<PendingRequest>();
    request->id = ++last_id_ != 0 ? last_id_ : ++last_id_;
    enqueue(request_frame({wire::Kind::Request, tag, request->id, session}, payload), request);
    waiting_[request->id] = request;
    return request;
}

bool Link::submit_unanswered(wire::Tag tag, std::string_view payload) {
    const std::lock_guard lock(mutex_);
    if (outbox_.size() >= most_unsent_frames) {
        greet();
        wakeup_.wake();
    }
    if (session_ == 0) {
        return false;
    }
    enqueue(request_frame({wire::Kind::Request, tag, 0, session_}, payload), nullptr);
    return true;
}

void Link::change_channels(wire::Session session, const std::function<void(ChannelOutbox&)>& change) {
    const std::lock_guard lock(mutex_);
    if (session != session_) {
        return;
    }
    change(channels_);
    if (outbox_.empty()) {
        flush();
        if (!outbox_.empty()) {
            wakeup_.wake();
        }
    }
}

std::string Link::await_reply(PendingRequest& request, const Budget& budget) {
    await_answer(request, budget);
    abandon(request);
    if (request.answer == wire::Kind::Reply) {
        return std::move(request.payload);
    }
    if (request.answer) {
        throw error_from(wire::decode<wire::Failure>(request.payload));
    }
    if (!request.sent) {
        throw helper_absent();
    }
    throw Error(
        Code::OutcomeUnknown,
        "The helper in the guest took the request but did not answer. Check its effect, then try again.");
}

void Link::abandon(PendingRequest& request) {
    const std::lock_guard lock(mutex_);
    if (waiting_.erase(request.id) != 0 && !request.sent) {
        std::erase_if(outbox_, [&](const Outgoing& item) { return item.request.get() == &request; });
    }
}

void Link::enqueue(std::string bytes, std::shared_ptr<PendingRequest> request) {
    outbox_.push_back({.bytes = std::move(bytes), .request = std::move(request)});
    if (outbox_.size() == 1) {
        flush();
        if (!outbox_.empty()) {
            wakeup_.wake();
        }
    }
}

void Link::flush() {
    while (!outbox_.empty() || !channels_.empty()) {
        if (outbox_.empty()) {
            outbox_.push_back({.bytes = channels_.next_frame(session_)});
        }
        Outgoing& item = outbox_.front();
        const ssize_t count = ::send(socket_.get(), item.bytes.data() + item.sent,
                                     item.bytes.size() - item.sent, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count <= 0) {
            return;  // The link's thread learns from poll() whether the socket is full or broken.
        }
        if (item.request) {
            item.request->sent = true;
        }
        item.sent += static_cast<std::size_t>(count);
        if (item.sent == item.bytes.size()) {
            outbox_.pop_front();
        }
    }
}

void Link::drop_session() {
    session_ = 0;
    outbox_.clear();
    channels_.clear();
    for (const auto& entry : std::exchange(waiting_, {})) {
        entry.second->over = true;
        entry.second->changed.notify_all();
    }
}

void Link::greet() {
    drop_session();
    if (socket_) {
        nonce_ = wire::new_nonce();
        enqueue(wire::make_greeting(wire::Kind::Hello, 0, nonce_), nullptr);
    }
}

void Link::run(const std::stop_token& stop) {
    do {
        try {
            Fd socket = unix_socket(::connect, path_.native(), SOCK_NONBLOCK);
            if (!socket) {
                throw errno_error("Cannot connect");
            }
            {
                const std::lock_guard lock(mutex_);
                socket_ = std::move(socket);
                greet();
            }
            exchange_frames(stop);
        } catch (const std::exception& error) {
            spdlog::trace("No link on {}: {}", path_.string(), error.what());
        }
        {
            const std::lock_guard lock(mutex_);
            socket_ = Fd();
            drop_session();
        }
        if (!stop.stop_requested()) {
            report_session();
        }
    } while (Budget(1h, stop).pause(link_retry_pause));
}

void Link::exchange_frames(const std::stop_token& stop) {
    wire::FrameReader reader;
    while (!stop.stop_requested()) {
        report_session();
        std::array<pollfd, 2> watched{{{socket_.get(), POLLIN, 0}, wakeup_.watched()}};
        {
            const std::lock_guard lock(mutex_);
            flush();
            watched[0].events = outbox_.empty() ? POLLIN : POLLIN | POLLOUT;
        }
        ::poll(watched.data(), watched.size(), -1);
        if (watched[1].revents != 0) {
            wakeup_.clear();
        }
        if ((watched[0].revents & ~POLLOUT) == 0) {
            continue;
        }
        const std::span<char> space = reader.space();
        const ssize_t count = ::recv(socket_.get(), space.data(), space.size(), MSG_DONTWAIT);
        if (count <= 0) {
            return;
        }
        reader.filled(static_cast<std::size_t>(count));
        while (const auto frame = reader.next()) {
            receive(*frame);
            report_session();
            // Rate-limit Announce frames: each is cheap for the guest, but makes us redo the handshake.
            const bool announced = frame->header.kind == wire::Kind::Announce;
            if (announced ? !Budget(1h, stop).pause(20ms) : stop.stop_requested()) {
                return;
            }
        }
    }
}

void Link::receive(const wire::Frame& frame) {
    const wire::Header& header = frame.header;
    std::unique_lock lock(mutex_);
    if (header.kind == wire::Kind::Announce) {
        greet();
    } else if (header.kind == wire::Kind::Welcome) {
        if (session_ == 0 && frame.payload == wire::encode(nonce_)) {
            session_ = header.session;
            session_changed_.notify_all();
        }
    } else if (session_ == 0 || header.session != session_) {
        return;
    } else if (header.kind == wire::Kind::Event) {
        lock.unlock();
        try {
            const std::lock_guard listening(listener_mutex_);
            for (const Listener& listener : listeners_) {
                if (listener.on_event) {
                    listener.on_event(frame);
                }
            }
        } catch (const std::exception& error) {
            spdlog::debug("Dropped an event from {}: {}", path_.string(), error.what());
        }
    } else if (const auto entry = waiting_.find(header.id); entry != waiting_.end() && entry->second->sent) {
        PendingRequest& request = *entry->second;
        request.answer = header.kind;
        request.payload = frame.payload;
        request.over = true;
        request.changed.notify_all();
        waiting_.erase(entry);
    }
}

void Link::report_session() {
    const wire::Session current = session();
    const wire::Session earlier = std::exchange(reported_session_, current);
    if (current == earlier) {
        return;
    }
    const std::lock_guard listening(listener_mutex_);
    for (const Listener& listener : listeners_) {
        if (listener.on_session && earlier != 0) {
            listener.on_session(false);
        }
        if (listener.on_session && current != 0) {
            listener.on_session(true);
        }
    }
}

}  // namespace screenhost::machine
