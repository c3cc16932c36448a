#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include <sys/eventfd.h>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "guest/wire/frame.hpp"
#include "machine/stopped_calls.hpp"

namespace screenhost::machine {

/// The host's end of one virtio-serial port to a helper process. It connects, and reconnects, by itself.
///
/// Any thread may call, and requests reach the guest in the order in which they began. A call throws the
/// guest's refusal, SCREEN_UNAVAILABLE if the request was never sent, or OUTCOME_UNKNOWN.
class Link {
    struct PendingRequest {
        std::uint32_t id = 0;
        bool sent = false;
        bool over = false;
        std::optional<wire::Kind> answer;
        std::string payload;
        std::condition_variable_any changed;
    };

public:
    /// The link's thread calls these, from the constructor on. They may post(), but not wait for the guest.
    struct Listener {
        /// `open` is true when a session begins, and false when it ends. The guest process may be new.
        std::function<void(bool open)> on_session;
        /// If this callback throws, the event is dropped.
        std::function<void(const wire::Frame& event)> on_event;
    };

    /// The reply to a request, which must not outlive its link. The destructor takes back an unsent request.
    class PendingReply {
    public:
        PendingReply(Link& link, std::shared_ptr<PendingRequest> request)
            : link_(&link), request_(std::move(request)) {}
        PendingReply(PendingReply&&) = default;

        ~PendingReply() {
            if (request_) {
                link_->abandon(*request_);
            }
        }

        /// Waits for the reply to a request that has an effect. After a stop, the guest still gets a moment
        /// to answer, so that the effect does not come after the call has ended.
        template <typename Reply>
        Reply perform(const Budget& budget) {
            link_->await_answer(*request_, budget);
            return get<Reply>(with_grace_if_stopped(budget));
        }

        /// Waits for the reply, which can be taken only once.
        template <typename Reply>
        Reply get(const Budget& budget) {
            try {
                return wire::decode<Reply>(link_->await_reply(*request_, budget));
            } catch (const wire::Malformed&) {
                throw Error(Code::OutcomeUnknown, "The guest's helper sent a malformed reply. Try again.");
            }
        }

    private:
        Link* link_;
        std::shared_ptr<PendingRequest> request_;
    };

    Link(std::filesystem::path socket, Listener listener);
    ~Link();

    /// Returns the current session, or zero while the link has none.
    wire::Session session() const {
        const std::lock_guard lock(mutex_);
        return session_;
    }

    /// Throws SCREEN_UNAVAILABLE if no session begins in time.
    wire::Session await_session(const Budget& budget);

    /// Replaces the listener, after any running call of the old one. A listener must not call listen().
    void listen(Listener listener) {
        const std::lock_guard lock(listener_mutex_);
        listener_ = std::move(listener);
    }

    /// Waits for a session, sends the request, and waits for its reply.
    template <typename Request>
    typename Request::Reply call(const Request& request, const Budget& budget) {
        return begin(request, await_session(budget)).template get<typename Request::Reply>(budget);
    }

    /// Works like call(), for a request that has an effect (see PendingReply::perform()).
    template <typename Request>
    typename Request::Reply perform(const Request& request, const Budget& budget) {
        return begin(request, await_session(budget)).template perform<typename Request::Reply>(budget);
    }

    /// Sends a request without waiting. Throws SCREEN_UNAVAILABLE if `session` has ended.
    template <typename Request>
    PendingReply begin(const Request& request, wire::Session session) {
        return {*this, submit(Request::tag, wire::encode(request), session)};
    }

    /// Sends a request that needs no reply. Never blocks, and returns false if the link has no session.
    template <typename Request>
    bool post(const Request& request) {
        return submit_unanswered(Request::tag, wire::encode(request));
    }

private:
    struct Outgoing {
        std::string bytes;
        std::size_t sent = 0;
        std::shared_ptr<PendingRequest> request;
    };

    std::shared_ptr<PendingRequest> submit(wire::Tag tag, std::string_view payload, wire::Session session);
    bool submit_unanswered(wire::Tag tag, std::string_view payload);

    void await_answer(PendingRequest& request, const Budget& budget) {
        std::unique_lock lock(mutex_);
        budget.wait(request.changed, lock, [&] { return request.over; });
    }

    std::string await_reply(PendingRequest& request, const Budget& budget);
    void abandon(PendingRequest& request);

    // The caller of these four must hold `mutex_`.
    void enqueue(std::string bytes, std::shared_ptr<PendingRequest> request);
    void flush();
    void drop_session();
    void greet();

    // These four run on the link's thread.
    void run(const std::stop_token& stop);
    void exchange_frames(const std::stop_token& stop);
    void receive(const wire::Frame& frame);
    void report_session();

    void wake() const { ::eventfd_write(wakeup_.get(), 1); }

    const std::filesystem::path path_;
    const Fd wakeup_;

    /// This mutex is held while the listener runs, and is locked before `mutex_`.
    std::mutex listener_mutex_;
    Listener listener_;

    mutable std::mutex mutex_;
    std::condition_variable_any session_changed_;
    Fd socket_;
    std::uint64_t nonce_ = 0;
    wire::Session session_ = 0;
    std::uint32_t last_id_ = 0;
    std::deque<Outgoing> outbox_;
    std::map<std::uint32_t, std::shared_ptr<PendingRequest>> waiting_;

    wire::Session reported_session_ = 0;
    std::jthread thread_;
};

/// Runs calls that change nothing a user could see, so that a missing reply is SCREEN_UNAVAILABLE too.
template <typename Calls>
auto harmless(Calls&& calls) {
    try {
        return calls();
    } catch (const Error& error) {
        if (error.code() != Code::OutcomeUnknown) {
            throw;
        }
        throw unavailable("The helper in the guest did not answer. Try again, or restart the screen.");
    }
}

}  // namespace screenhost::machine
