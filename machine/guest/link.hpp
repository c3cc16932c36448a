#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "guest/wire/frame.hpp"
#include "machine/stopped_calls.hpp"

namespace screenhost::machine {

/// The host's end of one virtio-serial port to a helper process. It connects, and reconnects, by itself.
///
/// Calls are for any thread, and reach the guest in the order in which they began. They throw the
/// guest's refusal, SCREEN_UNAVAILABLE if the request was never sent, or OUTCOME_UNKNOWN.
class Link {
    struct PendingRequest;

public:
    /// Runs on the link's thread, from the constructor on. It may post(), but not wait for the guest.
    struct Listener {
        /// True for each new session, false when it ends. The guest may be a new process each time.
        std::function<void(bool open)> on_session;
        /// An event for which this throws is dropped.
        std::function<void(const wire::Frame& event)> on_event;
    };

    /// A request on its way. It must not outlive its link. Dropping it takes back what is still unsent.
    class Ticket {
    public:
        Ticket(Link& link, std::shared_ptr<PendingRequest> request)
            : link_(&link), request_(std::move(request)) {}
        Ticket(Ticket&&) = default;
        ~Ticket();

        /// Like get(), for a request that has an effect. A stop still gives a guest that has the request
        /// a moment to answer, so that the effect does not come after the call has ended.
        template <typename Reply>
        Reply see_through(const Budget& budget) {
            link_->await_answer(*request_, budget);
            return get<Reply>(budget.stopped() ? Budget(stopped_call_limit) : budget);
        }

        /// Waits for the reply. Only once.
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

    /// Zero while there is none.
    wire::Session session() const;
    /// Throws SCREEN_UNAVAILABLE if there is none in time.
    wire::Session await_session(const Budget& budget);
    /// Replaces the listener, and waits for a call of the earlier one to end. Not for a listener to call.
    void listen(Listener listener);

    /// Waits for a session, sends the request, and waits for its reply.
    template <typename Request>
    typename Request::Reply call(const Request& request, const Budget& budget) {
        return begin(request, await_session(budget)).template get<typename Request::Reply>(budget);
    }

    /// Like call(), with Ticket::see_through().
    template <typename Request>
    typename Request::Reply see_through(const Request& request, const Budget& budget) {
        return begin(request, await_session(budget)).template see_through<typename Request::Reply>(budget);
    }

    /// Sends without waiting. Throws SCREEN_UNAVAILABLE if that session has ended.
    template <typename Request>
    Ticket begin(const Request& request, wire::Session session) {
        return {*this, submit(Request::tag, wire::encode(request), session)};
    }

    /// Sends a request that needs no reply. Never blocks; false if there is no session to take it.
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
    void await_answer(PendingRequest& request, const Budget& budget);
    std::string await_reply(PendingRequest& request, const Budget& budget);
    void abandon(PendingRequest& request);

    // These need the mutex.
    void enqueue(std::string bytes, std::shared_ptr<PendingRequest> request);
    void flush();
    void drop_session();
    void greet();

    // These run on the link's thread.
    void run(const std::stop_token& stop);
    void converse(const std::stop_token& stop);
    void receive(const wire::Frame& frame);
    void report_session();

    void wake() const;

    const std::filesystem::path path_;
    const Fd wakeup_;

    std::mutex listening_;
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
