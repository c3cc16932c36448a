#pragma once

#include "screens/access/credential_watch.hpp"
#include "screens/access/memory_budget.hpp"
#include "screens/access/rate_limiter.hpp"
#include "screens/registry.hpp"

namespace screenhost::screens {

/// Every call but a file transfer answers within this time of its arrival.
constexpr Seconds call_time_limit{30};

/// What a call needs of the screen that it names.
enum class Target {
    /// The call names no screen.
    None,
    /// The screen's records, which are kept after it has been deleted.
    Records,
    /// The screen, in any state.
    Screen,
    /// The screen's running desktop. The call is interrupted if the desktop goes away.
    Desktop,
    /// The desktop, and a turn at its keyboard and mouse.
    Input,
};

constexpr auto names_of(Target /*tag*/) {
    return make_names("none", "records", "screen", "desktop", "input");
}

/// Whether a call is allowed while a person other than the caller has control of the screen (a "hold").
enum class InHold {
    Refused,
    /// Refused for API keys only. The call just shows the desktop, which other people may still watch.
    RefusedForKeys,
    Allowed,
};

enum class Callers { KeysAndPeople, People, Anyone };

/// The requirements that the Gate checks for one kind of call.
struct Access {
    /// If this is unset, any valid credential will do.
    std::optional<Permission> permission;
    Target target = Target::None;
    InHold in_hold = InHold::Refused;
    Callers callers = Callers::KeysAndPeople;
};

/// A call whose request has been read. An input call already has its place in the screen's input queue.
struct Arrival {
    Budget::Steady::time_point at;
    ScreenPtr screen;
    std::optional<TurnQueue::Ticket> ticket;
    /// Set in place of `ticket` if someone else has control, so that the call never delays their input.
    std::optional<Error> refusal;
    std::shared_ptr<MemoryBudget::Share> memory;
    /// If this is set, the call may look at the desktop, but any input fails with this error.
    std::optional<Error> input_refusal;
};

/// Proof that a call got through the gate. Every function that acts for a caller takes a pass.
class Pass {
public:
    const Caller& caller() const { return caller_; }
    const Scope& scope() const { return caller_.scope; }
    const std::string& request_id() const { return request_id_; }
    Screen& screen() const { return *screen_; }
    const ScreenPtr& screen_ptr() const { return screen_; }
    /// Only a pass for Target::Desktop or Target::Input has a machine.
    machine::Machine& machine() const { return *machine_; }

    const Budget& budget() const { return budget_; }
    Budget::Steady::time_point arrived_at() const { return arrived_at_; }
    /// Returns a new time budget for one step of a file transfer, which has no overall time limit.
    Budget step(Seconds limit) const { return Budget(limit, budget_.stop_token()); }
    std::optional<Error> interruption() const;
    /// Throws the error from interruption(), if the call has been interrupted.
    void check() const;
    Time now() const { return clock_->now(); }
    /// Null for a call that needs no credential.
    const std::shared_ptr<WatchedCredential>& credential() const { return credential_; }
    /// Why the caller's API key or session has ended, if it has. The call is then interrupted.
    std::optional<Error> credential_ending() const {
        return credential_ ? credential_->ending() : std::nullopt;
    }
    /// Throws if the call may view the desktop but not send it input.
    void check_may_send_input() const;
    /// Throws CONTROL_HELD if, according to `row`, a person's control blocks this call. Call it within
    /// Screen::update() to make sure that nobody takes control between the check and the change.
    void check_hold(const ScreenRow& row) const;

    /// Waits for the call's turn at the keyboard and mouse, which lasts until the ticket is destroyed. Throws
    /// if the turn has not come while the call still has `work` time left.
    TurnQueue::Ticket await_turn(Millis work);

    /// Waits until the call may use `bytes` of memory for its next step. Throws on a timeout.
    void reserve_memory(std::size_t bytes) const;
    const std::shared_ptr<MemoryBudget::Share>& memory() const { return memory_; }

private:
    friend class Gate;
    class EitherStop;

    Pass(const Clock& clock, Caller caller, std::string request_id, Arrival arrival,
         const std::stop_token& stop, std::shared_ptr<WatchedCredential> credential);

    const Clock* clock_;
    Caller caller_;
    std::string request_id_;
    ScreenPtr screen_;
    std::shared_ptr<machine::Machine> machine_;
    std::optional<TurnQueue::Ticket> ticket_;
    std::optional<TurnQueue::Ticket> under_way_;
    std::shared_ptr<MemoryBudget::Share> memory_;
    std::optional<Error> input_refusal_;
    std::shared_ptr<WatchedCredential> credential_;
    std::optional<TurnQueue::Ticket> among_credentials_calls_;
    std::shared_ptr<EitherStop> stop_;
    InHold in_hold_ = InHold::Allowed;
    Budget::Steady::time_point arrived_at_;
    Budget budget_;
};

/// Every call passes through the Gate, which enforces permissions, rates, memory, control and input order.
class Gate {
public:
    Gate(const Context& context, Registry& registry, CredentialWatch& watch);

    /// The limit on open calls and views, for all API keys together. The server's remaining connections are
    /// reserved for people.
    static constexpr int max_open_for_keys = 896;
    /// Counts as one against `max_open_for_keys` until it is destroyed.
    using Seat = std::shared_ptr<void>;

    /// Counts a call against the caller's rate. Throws RATE_LIMITED.
    [[nodiscard]] Seat count(const Caller& caller);
    /// Throws RATE_LIMITED if all seats are taken. count() calls this for an API key.
    [[nodiscard]] Seat take_seat();
    /// API keys, people and anonymous callers have separate budgets, so no group crowds out the others.
    MemoryBudget& memory_for(const Caller& caller);
    /// Throws unless the caller may make such a call, and returns its screen.
    ScreenPtr authorize(const Caller& caller, Access access, const std::string& screen_id) const;
    /// Gives an authorized input call its place in the screen's queue. Call it as soon as the whole request
    /// has been read. `memory` is the call's share of the memory budget, if it already has one for its body.
    Arrival arrive(const Caller& caller, Access access, ScreenPtr screen,
                   std::shared_ptr<MemoryBudget::Share> memory = nullptr);
    /// Throws unless the screen's state and control allow the call now.
    Pass admit(const Caller& caller, Access access, const std::string& request_id, Arrival arrival) const;
    /// Authorizes and admits something that outlasts the call that opens it, such as a view or a tunnel.
    Pass admit_stream(const Caller& caller, Access access, const std::string& screen_id);

    /// Ends waiting calls and refuses new ones, for the server's shutdown.
    void close();
    bool is_closed() const { return closing_.stop_requested(); }
    void prune() { rates_.prune(context_.steady.now()); }

private:
    const Context& context_;
    Registry& registry_;
    CredentialWatch& watch_;
    RateLimiter rates_;
    MemoryBudget keys_memory_;
    MemoryBudget peoples_memory_;
    MemoryBudget strangers_memory_{std::size_t{64} << 20};
    std::atomic<int> seats_taken_ = 0;
    std::stop_source closing_;
};

}  // namespace screenhost::screens
