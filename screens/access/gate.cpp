#include "screens/access/gate.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::screens {
namespace {

/// This much of a call's time is kept for encoding and sending its reply.
constexpr Millis reply_allowance = 700ms;
/// A wait for memory ends this long before the call's deadline, which leaves time for the work.
constexpr Seconds work_allowance{4};

}  // namespace

/// Provides a stop token that is stopped when either of two other tokens is.
class Pass::EitherStop {
public:
    EitherStop(const std::stop_token& one, const std::stop_token& other)
        : on_one_(one, Stop{source_}), on_other_(other, Stop{source_}) {}

    std::stop_token token() const { return source_.get_token(); }

private:
    struct Stop {
        std::stop_source& source;
        void operator()() const { source.request_stop(); }
    };

    std::stop_source source_;
    std::stop_callback<Stop> on_one_;
    std::stop_callback<Stop> on_other_;
};

Pass::Pass(const Clock& clock, Caller caller, std::string request_id, Arrival arrival,
           const std::stop_token& stop, std::shared_ptr<WatchedCredential> credential)
    : clock_(&clock),
      caller_(std::move(caller)),
      request_id_(std::move(request_id)),
      screen_(std::move(arrival.screen)),
      ticket_(std::move(arrival.ticket)),
      memory_(std::move(arrival.memory)),
      input_refusal_(std::move(arrival.input_refusal)),
      credential_(std::move(credential)),
      stop_(std::make_shared<EitherStop>(stop, credential_ ? credential_->token() : std::stop_token())),
      arrived_at_(arrival.at),
      budget_(arrival.at + call_time_limit - reply_allowance, stop_->token()) {}

std::optional<Error> Pass::interruption() const {
    if (!budget_.stopped()) {
        return std::nullopt;
    }
    if (std::optional<Error> ending = credential_ending()) {
        return ending;
    }
    if (machine_) {
        const ScreenRow row = screen_->row();
        if (row.hold && under_way_) {
            return control_held(*row.hold, clock_->now());
        }
        if (row.state != State::Running) {
            return not_running(row.state);
        }
    }
    return unavailable("The call was interrupted by a restart or a change of control. Try again shortly.");
}

void Pass::check_hold(const ScreenRow& row) const {
    if (in_hold_ == InHold::Refused || (in_hold_ == InHold::RefusedForKeys && !caller_.is_person())) {
        refuse_if_held(row, caller_.is_person() ? caller_.actor : Actor(), clock_->now());
    }
}

void Pass::check() const {
    if (const std::optional<Error> error = interruption()) {
        throw Error(*error);
    }
}

void Pass::check_may_send_input() const {
    if (input_refusal_) {
        throw Error(*input_refusal_);
    }
}

void Pass::reserve_memory(std::size_t bytes) const {
    memory_->reserve(bytes, Budget(budget_.deadline() - work_allowance, budget_.stop_token()));
}

TurnQueue::Ticket Pass::await_turn(Millis work) {
    TurnQueue::Ticket ticket = std::move(ticket_.value());
    ticket_.reset();
    const bool turn = ticket.await_turn(Budget(budget_.deadline() - work, budget_.stop_token()));
    check();
    if (!turn) {
        throw unavailable(
            "Earlier input on this screen is still running, so this call could not start in time. "
            "Nothing was done; send it again.");
    }
    return ticket;
}

Gate::Gate(const Context& context, Registry& registry, CredentialWatch& watch)
    : context_(context),
      registry_(registry),
      watch_(watch),
      rates_(context.settings.requests_per_minute, 60s),
      keys_memory_(context.settings.call_memory_mb << 20),
      peoples_memory_((context.settings.call_memory_mb << 20) / 2) {}

MemoryBudget& Gate::memory_for(const Caller& caller) {
    if (caller.actor.id.empty()) {
        return strangers_memory_;
    }
    return caller.is_person() ? peoples_memory_ : keys_memory_;
}

Gate::Seat Gate::count(const Caller& caller) {
    if (const std::optional<Seconds> wait = rates_.take(caller.actor.id, context_.steady.now())) {
        throw Error(Code::RateLimited,
                    fmt::format("This caller has made more than {} calls in a minute. Wait {} s.",
                                context_.settings.requests_per_minute, wait->count()))
            .retry_after(*wait);
    }
    return caller.is_person() ? nullptr : take_seat();
}

Gate::Seat Gate::take_seat() {
    const int taken = ++seats_taken_;
    Seat seat(this, [](Gate* gate) { --gate->seats_taken_; });
    if (taken > max_open_for_keys) {
        throw Error(Code::RateLimited,
                    fmt::format("Keys have {} calls and views open on this server. Wait for one to end.",
                                max_open_for_keys))
            .retry_after(1s);
    }
    return seat;
}

ScreenPtr Gate::authorize(const Caller& caller, Access access, const std::string& screen_id) const {
    if (access.callers == Callers::People && !caller.is_person()) {
        throw Error(Code::HumanOnly,
                    "Only a person who is signed in to the dashboard can do this. An API key cannot.");
    }
    if (access.permission && !caller.permissions.contains(*access.permission)) {
        const std::string needed(name_of(*access.permission));
        throw Error(Code::PermissionDenied,
                    fmt::format("This key lacks the '{}' permission. Use one that has it.", needed))
            .with("needed", needed);
    }
    if (access.target == Target::None) {
        return nullptr;
    }
    const bool records = access.target == Target::Records;
    ScreenPtr screen = records ? registry_.find_even_deleted(caller.scope, screen_id)
                               : registry_.find(caller.scope, screen_id);
    if (!screen || (!records && screen->get(&ScreenRow::deleted_at))) {
        throw Error(
            Code::ScreenNotFound,
            fmt::format("There is no screen '{}'. List the screens for their ids.", clip(screen_id, 40)));
    }
    return screen;
}

Arrival Gate::arrive(const Caller& caller, Access access, ScreenPtr screen,
                     std::shared_ptr<MemoryBudget::Share> memory) {
    Arrival arrival{Budget::Steady::now(), std::move(screen)};
    arrival.memory = memory ? std::move(memory) : std::make_shared<MemoryBudget::Share>(memory_for(caller));
    if (access.target == Target::Input) {
        try {
            refuse_if_held(arrival.screen->row(), caller.actor, context_.clock.now());
            arrival.ticket.emplace(arrival.screen->turns.join());
        } catch (const Error& error) {
            arrival.refusal = error;
        }
    }
    return arrival;
}

Pass Gate::admit(const Caller& caller, Access access, const std::string& request_id, Arrival arrival) const {
    std::shared_ptr<WatchedCredential> credential = watch_.watch(caller);
    const bool desktop = access.target == Target::Desktop || access.target == Target::Input;
    const bool yields_to_people = desktop && !caller.is_person() && access.in_hold != InHold::Allowed;
    const bool needs_control = access.target == Target::Input && caller.is_person();
    // Join `under_way` before checking whether a person has control. Then either this call sees that a person
    // has taken control, or Control::take() waits for this call to end.
    auto place = yields_to_people ? std::optional(arrival.screen->under_way.join()) : std::nullopt;
    const Screen::RowAndTokens screen =
        arrival.screen ? arrival.screen->row_and_tokens() : Screen::RowAndTokens();
    std::stop_token stop = closing_.get_token();
    if (desktop) {
        stop = yields_to_people || needs_control ? screen.control_token : screen.interruption;
    }
    if (closing_.stop_requested()) {
        throw unavailable("The server is shutting down. Try again shortly.");
    }
    if (arrival.refusal) {
        throw Error(*arrival.refusal);
    }
    Pass pass(context_.clock, caller, request_id, std::move(arrival), stop, std::move(credential));
    if (place) {
        pass.under_way_.emplace(std::move(*place));
    }
    if (desktop && access.in_hold != InHold::Allowed) {
        pass.among_credentials_calls_.emplace(pass.credential_->desktop_calls.join());
    }
    if (const std::optional<Error> ending = pass.credential_ending()) {
        throw Error(*ending);
    }
    pass.in_hold_ = access.in_hold;
    pass.check_hold(screen.row);
    if (desktop) {
        pass.machine_ = pass.screen().running_machine();
    }
    if (needs_control) {
        require_control(screen.row, caller.actor, context_.clock.now());
    }
    return pass;
}

Pass Gate::admit_stream(const Caller& caller, Access access, const std::string& screen_id) {
    Arrival arrival = arrive(caller, access, authorize(caller, access, screen_id));
    // A stream lasts too long to keep a place in the line of input.
    arrival.ticket.reset();
    return admit(caller, access, {}, std::move(arrival));
}

void Gate::close() {
    closing_.request_stop();
    for (const ScreenPtr& screen : registry_.all(Scope::whole_server())) {
        if (screen->state() == State::Running) {
            screen->interrupt();
        }
    }
}

}  // namespace screenhost::screens
