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

/// What becomes of a call on a screen while a person other than the caller has control.
enum class InHold {
    Refused,
    /// The call only shows the desktop, which other people may still watch.
    RefusedForKeys,
    Allowed,
};

enum class Callers { KeysAndPeople, People, Anyone };

/// What a kind of call must have to get through the gate.
struct Access {
    /// Without a permission, any valid credential will do.
    std::optional<Permission> permission;
    Target target = Target::None;
    InHold in_hold = InHold::Refused;
    Callers callers = Callers::KeysAndPeople;
};

/// A call that has been read whole. An input call holds its place in the screen's line from here on.
struct Arrival {
    Budget::Steady::time_point at;
    ScreenPtr screen;
    std::optional<TurnQueue::Ticket> ticket;
    /// A call that a hold refuses gets this error and no ticket, so it never stands in the person's way.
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

    /// The time that the call has left.
    const Budget& budget() const { return budget_; }
    Budget::Steady::time_point arrived_at() const { return arrived_at_; }
    /// A new budget for one step of a transfer, which has no limit as a whole.
    Budget step(Seconds limit) const { return Budget(limit, budget_.stop_token()); }
    /// Why the call has been interrupted, if it has.
    std::optional<Error> interruption() const;
    /// Throws the interruption, if there is one.
    void check() const;
    Time now() const { return clock_->now(); }
    /// Null for a call that needs no credential.
    const std::shared_ptr<WatchedCredential>& credential() const { return credential_; }
    /// Why the caller's key or session has ended, if it has. Its end interrupts the call.
    std::optional<Error> credential_ending() const {
        return credential_ ? credential_->ending() : std::nullopt;
    }
    /// Throws if the call may look, but send no input.
    void check_may_send_input() const;
    /// Throws CONTROL_HELD if a hold in this row refuses the call. Call it within Screen::update() to make
    /// sure that a change does not overlap the taking of control.
    void check_hold(const ScreenRow& row) const;

    /// Waits for the call's turn, for as long as `work` would still fit in its time. Throws if the
    /// turn does not come. The turn lasts as long as the ticket.
    TurnQueue::Ticket await_turn(Millis work);

    /// Waits until the call may use this much memory for its next step. Throws if that does not come in time.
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

/// The one way in, for every interface. It decides permission, rate, memory, control and order.
class Gate {
public:
    Gate(const Context& context, Registry& registry, CredentialWatch& watch);

    /// The limit on all keys' open calls and views together. The server's other connections are kept for
    /// people.
    static constexpr int max_open_for_keys = 896;
    /// Counts against that limit for as long as it lives.
    using Seat = std::shared_ptr<void>;

    /// Counts a call against the caller's rate. Throws RATE_LIMITED.
    [[nodiscard]] Seat count(const Caller& caller);
    /// Keys, people and callers with no credential each have a budget, so no group can crowd out the others.
    MemoryBudget& memory_for(const Caller& caller);
    /// Throws unless the caller may make such a call, and returns its screen.
    ScreenPtr authorize(const Caller& caller, Access access, const std::string& screen_id) const;
    /// Gives an authorized call its place in line. Call it the moment that the request has been read whole.
    /// `memory` is the call's share, if it already has one for its body.
    Arrival arrive(const Caller& caller, Access access, ScreenPtr screen,
                   std::shared_ptr<MemoryBudget::Share> memory = nullptr);
    /// Throws unless the screen's state and control allow the call now.
    Pass admit(const Caller& caller, Access access, const std::string& request_id, Arrival arrival) const;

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
