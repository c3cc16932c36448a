#include "screens/screen.hpp"

#include <spdlog/spdlog.h>

#include "screens/states.hpp"

namespace screenhost::screens {
namespace {

void check_change(const ScreenRow& before, const Status& next) {
    const State from = before.state;
    const State to = next.row.state;
    if (from != to && !may_change(from, to)) {
        throw Error(Code::Internal,
                    fmt::format("A screen cannot go from {} to {}.", name_of(from), name_of(to)));
    }
    const bool changes_hands = before.hold.has_value() != next.row.hold.has_value();
    if (!next.event && (changes_hands || (from != to && is_steady(to)))) {
        throw Error(Code::Internal, fmt::format("A change of {} lacks its event.", before.id));
    }
}

}  // namespace

std::optional<Time> restorable_until(const ScreenRow& row, const Settings& settings) {
    if (!row.deleted_at || !row.has_disk) {
        return std::nullopt;
    }
    return *row.deleted_at + std::chrono::days(settings.keep_deleted_days);
}

Error not_running(State state) {
    return Error(Code::ScreenNotRunning,
                 fmt::format("The screen's state is '{}'. {}", name_of(state),
                             uses_memory(state) ? "Wait until that has ended." : "Start it first."))
        .with("state", std::string(name_of(state)));
}

void refuse_if_busy(const Status& status) {
    if (status.busy()) {
        throw Error(Code::OperationInProgress,
                    fmt::format("{} is running on this screen. Wait for operation {}.",
                                name_of(status.operation->kind), status.operation->id))
            .with("operation_id", status.operation->id)
            .retry_after(2s);
    }
}

Error control_held(const Hold& hold, Time now) {
    return Error(Code::ControlHeld,
                 "A person has control of this screen. Wait for the hand-back with GET "
                 "control?held=true&wait_s=25, then take a new screenshot.")
        .with("since", format_time(hold.since))
        .with("releases_at", format_time(hold.releases_at))
        .retry_after(std::max(1s, std::chrono::ceil<Seconds>(hold.releases_at - now)));
}

bool has_control(const ScreenRow& row, const Actor& actor) {
    return row.hold && row.hold->person.id == actor.id;
}

void refuse_if_held(const ScreenRow& row, const Actor& actor, Time now) {
    if (!row.hold || has_control(row, actor)) {
        return;
    }
    const Error error = control_held(*row.hold, now);
    throw actor.type != store::ActorType::Person
        ? error
        : Error(Code::ControlHeld,
                row.hold->person.name + " has control of this screen. Wait until they release it.")
              .retry_after(error.retry_delay().value());
}

void require_control(const ScreenRow& row, const Actor& person, Time now) {
    refuse_if_held(row, person, now);
    if (!row.hold) {
        throw Error(Code::PermissionDenied,
                    "A person's input needs control of the screen. Take control first.");
    }
}

Screen::Screen(const Context& context, Status status)
    : desktop(status.row.shape.desktop),
      inputs_done(status.row.input_seq),
      vm_end(std::nullopt),
      history(context.store),
      context_(context),
      id_(status.row.id),
      status_(std::move(status)) {}

Status Screen::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

ScreenRow Screen::row() const {
    const std::scoped_lock lock(mutex_);
    return status_.row;
}

Status Screen::update(Saving saving, const std::function<void(Status&)>& change) {
    std::unique_lock lock(mutex_);
    Status next = status_;
    change(next);
    check_change(status_.row, next);
    const Time now = context_.clock.now();
    if (next.row.state != status_.row.state) {
        next.row.updated_at = now;
    }
    std::optional<store::HistoryRow> event;
    if (next.event) {
        event = history_row(*next.event, id_, now);
        next.event.reset();
    }
    next.row.operation_id = next.busy() ? std::optional(next.operation->id) : std::nullopt;
    try {
        save(next, event);
        behind_ = false;
    } catch (const std::exception& error) {
        if (saving == Saving::Required) {
            throw;
        }
        if (event) {
            history.keep(std::move(*event));
        }
        if (!behind_.exchange(true)) {
            spdlog::error("Cannot store the state of {} yet: {}", id_, error.what());
        }
    }
    const bool desktop_gone = status_.row.state == State::Running && next.row.state != State::Running;
    const bool changed_hands = status_.row.hold.has_value() != next.row.hold.has_value();
    status_ = next;
    ++revision_;
    const std::stop_source none(std::nostopstate);
    std::stop_source interrupted = desktop_gone ? std::exchange(interruption_, {}) : none;
    std::stop_source ended = desktop_gone || changed_hands ? std::exchange(control_token_, {}) : none;
    lock.unlock();
    interrupted.request_stop();
    ended.request_stop();
    changes.notify();
    return next;
}

void Screen::save(Status& next, const std::optional<store::HistoryRow>& event) {
    store::Store& store = context_.store;
    history.store_with_state(event, [&] {
        if (status_.busy() && status_.operation->id != next.operation.value().id) {
            Operation replaced = *status_.operation;
            replaced.finish(
                context_.clock.now(),
                next.operation->kind == OperationKind::Stop
                    ? Error(Code::ScreenNotRunning,
                            "The screen was stopped by force before this operation ended.")
                    : Error(Code::ScreenNotFound, "The screen was deleted before this operation ended."));
            store.operations.put(replaced);
        }
        if (next.operation && (behind_ || next.operation != status_.operation)) {
            next.operation->seq = store.operations.put(*next.operation);
        }
        next.row.seq = store.screens.put(next.row);
    });
}

bool Screen::save_if_behind() {
    if (behind_) {
        update(Saving::Eventually, [](Status& /*unchanged*/) {});
    }
    if (history.store_waiting_calls()) {
        changes.notify();
    }
    return !behind_ && !history.has_waiting_rows();
}

std::shared_ptr<machine::Machine> Screen::machine() const {
    const std::scoped_lock lock(mutex_);
    return machine_;
}

void Screen::attach(std::shared_ptr<machine::Machine> machine) {
    // The old machine is destroyed after the lock is released, since its destructor waits for its threads.
    const std::scoped_lock lock(mutex_);
    machine_.swap(machine);
}

std::shared_ptr<machine::Machine> Screen::running_machine() const {
    const std::scoped_lock lock(mutex_);
    if (status_.row.state != State::Running || !machine_) {
        throw not_running(status_.row.state);
    }
    return machine_;
}

std::stop_token Screen::interruption() const {
    const std::scoped_lock lock(mutex_);
    return interruption_.get_token();
}

std::stop_token Screen::control_token() const {
    const std::scoped_lock lock(mutex_);
    return control_token_.get_token();
}

void Screen::interrupt() {
    renew(interruption_);
    renew_control_token();
}

Screen::RowAndTokens Screen::row_and_tokens() const {
    const std::scoped_lock lock(mutex_);
    return {status_.row, interruption_.get_token(), control_token_.get_token()};
}

void Screen::renew(std::stop_source& source) {
    std::unique_lock lock(mutex_);
    std::stop_source old = std::exchange(source, {});
    lock.unlock();
    old.request_stop();
}

}  // namespace screenhost::screens
