#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <thread>

#include "common/budget.hpp"
#include "common/error.hpp"
#include "common/system/wakeup.hpp"
#include "machine/guest/channel_outbox.hpp"
#include "machine/stopped_calls.hpp"

namespace screenhost::machine {

/// The host's end of a virtio-serial port to a helper process in the guest. It reconnects automatically.
///
/// Thread-safe. Requests reach the guest in the order in which they were made. A call throws the guest's own
/// error, SCREEN_UNAVAILABLE if the request was never sent, or OUTCOME_UNKNOWN if no reply came.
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
    /// Callbacks on the link's thread, which the constructor starts. They may post(), but not await replies.
    struct Listener {
        /// Called when a session begins (`open`) or ends. Each session may be with a new guest process.
        std::function<void(bool open)> on_session;
        /// If this callback throws, the event is dropped.
        std::function<void(const wire::Frame& event)> on_event;
    };

    /// A handle to a future reply. It must not outlive its link. Destroying it cancels an unsent request.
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

        /// Waits for the reply to a request with side effects. If the call is cancelled, this still waits
        /// briefly for the guest, so that the effect does not happen after the call has returned.
        template <typename Reply>
        Reply perform(const Budget& budget) {
            link_->await_answer(*request_, budget);
            return get<Reply>(with_grace_if_stopped(budget));
        }

        /// Waits for the reply and returns it. Call this only once.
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

    /// Returns the id of the current session (one handshake with the guest), or zero if there is none.
    wire::Session session() const {
        const std::lock_guard lock(mutex_);
        return session_;
    }

    /// Throws SCREEN_UNAVAILABLE if no session begins in time.
    wire::Session await_session(const Budget& budget);

    /// Adds a listener for as long as the result lives. Destroying that waits for any running callback, so a
    /// callback must do neither.
    [[nodiscard]] std::shared_ptr<void> listen(Listener listener) {
        const std::lock_guard lock(listener_mutex_);
        const auto added = listeners_.insert(listeners_.end(), std::move(listener));
        return {this, [added](Link* link) {
                    const std::lock_guard again(link->listener_mutex_);
                    link->listeners_.erase(added);
                }};
    }

    template <typename Request>
    typename Request::Reply call(const Request& request, const Budget& budget) {
        return begin(request, await_session(budget)).template get<typename Request::Reply>(budget);
    }

    /// Like call(), but for a request with side effects (see PendingReply::perform()).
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

    /// Changes what channels have waiting, unless `session` has ended. Their frames are sent only when no
    /// other request is waiting, so a channel delays a request by one frame at most.
    void change_channels(wire::Session session, const std::function<void(ChannelOutbox&)>& change);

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

    // The caller of the next four functions must hold `mutex_`.
    void enqueue(std::string bytes, std::shared_ptr<PendingRequest> request);
    void flush();
    void drop_session();
    void greet();

    // The next four functions run on the link's thread.
    void run(const std::stop_token& stop);
    void exchange_frames(const std::stop_token& stop);
    void receive(const wire::Frame& frame);
    void report_session();

    const std::filesystem::path path_;
    const Wakeup wakeup_;

    /// This mutex is held while a listener runs, and is locked before `mutex_`.
    std::mutex listener_mutex_;
    std::list<Listener> listeners_;

    mutable std::mutex mutex_;
    std::condition_variable_any session_changed_;
    Fd socket_;
    std::uint64_t nonce_ = 0;
    wire::Session session_ = 0;
    std::uint32_t last_id_ = 0;
    std::deque<Outgoing> outbox_;
    ChannelOutbox channels_;
    std::map<std::uint32_t, std::shared_ptr<PendingRequest>> waiting_;

    wire::Session reported_session_ = 0;
    std::jthread thread_;
};

Error error_from(const wire::Failure& failure);

/// Runs requests that change nothing a user could see, and turns OUTCOME_UNKNOWN into SCREEN_UNAVAILABLE.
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
