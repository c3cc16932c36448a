#include "screens/live/control.hpp"

#include <spdlog/spdlog.h>

#include "machine/stopped_calls.hpp"
#include "screens/actions/pending_input.hpp"
#include "screens/reading/screenshots.hpp"

namespace screenhost::screens {
namespace {

/// How long release() waits for the person's queued input. A guest that takes none in this time is hung.
constexpr Seconds finish_limit{20};
/// How long one attempt to clear the clipboard first waits for the focused application. The person's last
/// keystrokes may be a copy, which has to happen before the clipboard is cleared.
constexpr Seconds application_limit{4};
/// This long after a hand-back, stop waiting for a hung application, so that agents can use the clipboard.
constexpr Seconds hung_application_limit{30};
constexpr Seconds chore_limit{2};
constexpr Seconds least_clock_step{1};
/// The idle timer is rounded to this unit. Agents can read the timer, and must not see a password's rhythm.
using TimerStep = std::chrono::duration<std::int64_t, std::ratio<1, 2>>;

/// A person keeps control during a reboot, so that no program in the guest can end it by rebooting.
bool can_be_held(State state) {
    return state == State::Running || state == State::Restarting;
}

/// Runs `work` on the guest within `limit`. Returns false, instead of throwing, if that fails.
bool try_on_guest(Screen& screen, const char* what, Seconds limit,
                  const std::function<void(machine::Machine&, const Budget&)>& work) {
    try {
        const Budget budget(limit, screen.interruption());
        work(*screen.running_machine(), budget);
        return true;
    } catch (const Error& error) {
        spdlog::debug("Cannot {} on {} yet: {}", what, screen.id(), error.what());
        return false;
    }
}

/// Clears what a person has copied. Returns false on failure, or if the application may yet make a copy.
bool clear_clipboard(Screen& screen, Time now) {
    bool caught_up = now >= screen.handed_back_at.load() + hung_application_limit;
    try_on_guest(screen, "wait for the application", application_limit,
                 [&](machine::Machine& guest, const Budget& budget) {
                     caught_up = caught_up || guest.input().await_handled(budget);
                 });
    const bool cleared = try_on_guest(
        screen, "clear the clipboard", chore_limit,
        [](machine::Machine& guest, const Budget& budget) { guest.clipboard().clear_since_mark(budget); });
    return caught_up && cleared;
}

/// Clears a person's text from the clipboard, if that failed when their control ended.
void clear_paste(Screen& screen, Time now) {
    if (screen.get(&ScreenRow::person_pasted) && clear_clipboard(screen, now)) {
        screen.update(Saving::Eventually, [](Status& status) { status.row.person_pasted = false; });
    }
}

/// Notes that text written to the clipboard so far is an agent's, and may stay after the hand-back. Skipped
/// while an earlier person's text may still be there. The caller must have the input turn.
void mark_clipboard(Screen& screen) {
    if (const std::shared_ptr<machine::Machine> guest = screen.machine();
        guest && !screen.get(&ScreenRow::person_pasted)) {
        guest->clipboard().mark();
    }
}

Time timer_end(const Context& context, Time now) {
    return std::chrono::ceil<TimerStep>(now + context.settings.control_idle);
}

bool can_clear_paste(const Screen& screen) {
    const ScreenRow row = screen.row();
    const std::shared_ptr<machine::Machine> guest = screen.machine();
    return row.person_pasted && !row.hold && guest && guest->health().input == machine::Condition::Ok;
}

/// Why a person's control (a hold) ends, as recorded in history.
struct Ending {
    Actor actor;
    std::string reason;
    std::string summary;
    /// Tells whether this ending is meant for the current hold. If not, the hold stays.
    std::function<bool(const Hold&)> applies = [](const Hold& /*any*/) { return true; };
};

enum class Clipboard { Clean, StillToClear };

/// Returns why the hold must end by itself (the person is idle or deleted), or nothing if it goes on.
std::optional<Ending> lapse_of(const Context& context, const Hold& hold, Time now) {
    const std::string ended = hold.person.name + "'s control ended";
    // Ask the database, since the command line can delete a person from another process.
    if (!context.store.users.find(hold.person.id)) {
        const auto is_theirs = [id = hold.person.id](const Hold& current) { return current.person.id == id; };
        return Ending{{}, "person_deleted", ended + ", as their account was deleted", is_theirs};
    }
    const auto is_idle = [now](const Hold& current) { return current.releases_at <= now; };
    if (is_idle(hold)) {
        const auto seconds = context.settings.control_idle.count();
        return Ending{{}, "idle", fmt::format("{} after {} s without input", ended, seconds), is_idle};
    }
    return std::nullopt;
}

/// Returns whether the system's time has been set, and if so restarts the hold's idle timer. The timer ends
/// at a time of day, so it would otherwise fire at once or far too late. The caller must have the input turn.
bool follow_clock_step(const Context& context, Screen& screen) {
    const Millis offset = context.clock.now() - context.steady.now();
    if (std::chrono::abs(offset - screen.clock_offset) < least_clock_step) {
        return false;
    }
    screen.clock_offset = offset;
    if (screen.get(&ScreenRow::hold)) {
        screen.update(Saving::Eventually, [&](Status& status) {
            if (status.row.hold) {
                status.row.hold->releases_at = context.clock.now() + context.settings.control_idle;
            }
        });
    }
    return true;
}

/// Releases overdue keyboard keys and buttons. Needs the input turn. After a failure, tick() tries again.
void release_keys(const Context& context, Screen& screen) {
    try_on_guest(screen, "release keys", chore_limit, [&](machine::Machine& guest, const Budget& budget) {
        screen.held.release_due(guest.input(), context.steady.now(), budget);
    });
}

void end_hold(Screen& screen, const Ending& ending, Clipboard clipboard) {
    screen.update(Saving::Eventually, [&](Status& status) {
        if (status.row.hold && ending.applies(*status.row.hold)) {
            status.row.hold.reset();
            status.row.person_pasted = clipboard == Clipboard::StillToClear;
            status.event = {EventKind::ControlReleased, ending.actor, ending.summary, ending.reason};
        }
    });
}

/// Releases keyboard keys, clears the clipboard and ends the hold. The caller must have the input turn.
void hand_back(const Context& context, Screen& screen, const Ending& ending) {
    if (const std::optional<Hold> hold = screen.get(&ScreenRow::hold); !hold || !ending.applies(*hold)) {
        return;
    }
    screen.held.distrust();
    release_keys(context, screen);
    const Time now = screen.handed_back_at = context.clock.now();
    end_hold(screen, ending, clear_clipboard(screen, now) ? Clipboard::Clean : Clipboard::StillToClear);
}

}  // namespace

Hold Control::take(const Pass& pass) {
    const Budget budget(pass.arrived_at() + machine::stopped_call_limit, {});
    const ScreenPtr& screen = pass.screen_ptr();
    const Actor& person = pass.caller().actor;
    // Join the input queue now, so that the cleanup below runs before the person's first input.
    TurnQueue::Ticket ticket = screen->turns.join();
    bool taken = false;
    // Saving::Eventually lets a person take control even when the disk is full.
    const Status status = screen->update(Saving::Eventually, [&](Status& next) {
        pass.check_hold(next.row);
        refuse_if_busy(next);
        if (!can_be_held(next.row.state)) {
            throw not_running(next.row.state);
        }
        const Time now = context_.clock.now();
        taken = !next.row.hold;
        if (taken) {
            next.event = {EventKind::ControlTaken, person, person.name + " took control"};
        }
        next.row.hold =
            Hold{person, taken ? now : next.row.hold->since, now + context_.settings.control_idle};
    });
    if (taken) {
        screen->held.distrust();
        in_turn(std::move(ticket), [this, screen] {
            mark_clipboard(*screen);
            release_keys(context_, *screen);
        });
        screen->turns.join().await_turn(budget);
    }
    screen->under_way.join().await_turn(budget);
    return status.row.hold.value();
}

void Control::release(const Pass& pass) {
    Screen& screen = pass.screen();
    const Actor& person = pass.caller().actor;
    if (!has_control(screen.row(), person)) {
        return;
    }
    Ending ending{person, "released", person.name + " released control",
                  [&](const Hold& hold) { return hold.person.id == person.id; }};
    const TurnQueue::Ticket ticket = screen.turns.join();
    const std::size_t ahead = ticket.ahead();
    if (ticket.await_turn(pass.budget().at_most(finish_limit))) {
        return hand_back(context_, screen, ending);
    }
    pass.check();
    if (ticket.ahead() < ahead) {
        throw unavailable(
            "Your input is still on its way to the guest, so you still have control. Release again.")
            .with("reason", std::string("input_pending"))
            .retry_after(1s);
    }
    screen.held.distrust();
    screen.handed_back_at = context_.clock.now();
    ending.summary += ", and the guest had not taken their last input";
    end_hold(screen, ending, Clipboard::StillToClear);
}

std::optional<Hold> Control::await_change(const Pass& pass, std::optional<bool> seen, Seconds wait) {
    std::optional<Hold> hold = pass.screen().get(&ScreenRow::hold);
    const bool before = seen.value_or(hold.has_value());
    pass.screen().changes.wait(pass.budget().at_most(wait), [&] {
        hold = pass.screen().get(&ScreenRow::hold);
        return hold.has_value() != before;
    });
    return hold;
}

void Control::tick(const ScreenPtr& screen) {
    const ScreenRow row = screen->row();
    if (row.hold && !can_be_held(row.state)) {
        const std::string summary = row.hold->person.name + "'s control ended, as the screen stopped";
        return end_hold(*screen, {.reason = "screen_stopped", .summary = summary}, Clipboard::Clean);
    }
    // Do nothing if a call has the input turn. That call releases overdue keys before each action.
    TurnQueue::Ticket ticket = screen->turns.join();
    if (!ticket.await_turn(Budget(0s))) {
        return;
    }
    const Time now = context_.clock.now();
    if (follow_clock_step(context_, *screen)) {
        return;
    }
    const std::optional<Hold> hold = screen->get(&ScreenRow::hold);
    if (const std::optional<Ending> ending = hold ? lapse_of(context_, *hold, now) : std::nullopt) {
        in_turn(std::move(ticket),
                [this, screen, ending = *ending] { hand_back(context_, *screen, ending); });
    } else if (row.state == State::Running &&
               (screen->held.is_due(context_.steady.now()) || can_clear_paste(*screen))) {
        in_turn(std::move(ticket), [this, screen] {
            release_keys(context_, *screen);
            if (!screen->get(&ScreenRow::hold)) {
                clear_paste(*screen, context_.clock.now());
            }
        });
    }
}

void Control::in_turn(TurnQueue::Ticket ticket, std::function<void()> work) {
    const auto run = [](TurnQueue::Ticket&& waiting, std::function<void()>&& kept) {
        // Move both into locals, so that they are released on return. The future would keep them longer.
        const TurnQueue::Ticket turn = std::move(waiting);
        const std::function<void()> chore = std::move(kept);
        if (turn.await_turn(Budget(call_time_limit))) {
            chore();
        }
    };
    const std::scoped_lock lock(mutex_);
    std::erase_if(chores_, [](const auto& chore) { return chore.wait_for(0s) == std::future_status::ready; });
    chores_.push_back(std::async(std::launch::async, run, std::move(ticket), std::move(work)));
}

void note_person_input(const Context& context, Screen& screen, const Actor& person) {
    const Time now = context.clock.now();
    const ScreenRow row = screen.row();
    require_control(row, person, now);
    const bool seen_by_none = row.keys_that_looked && row.keys_that_looked->empty();
    if (seen_by_none && row.last_action_at == std::chrono::floor<TimerStep>(now) &&
        row.hold->releases_at == timer_end(context, now)) {
        return;
    }
    screen.update(Saving::Eventually, [&](Status& status) {
        require_control(status.row, person, now);
        status.row.hold->releases_at = timer_end(context, now);
        status.row.input_seq = ++screen.inputs_done;
        status.row.last_action_at = std::chrono::floor<TimerStep>(now);
        status.row.keys_that_looked.emplace();
    });
}

void keep_control(const Context& context, Screen& screen, const Actor& person) {
    const Time end = timer_end(context, context.clock.now());
    const auto is_due = [&](const ScreenRow& row) {
        return has_control(row, person) && row.hold->releases_at < end;
    };
    if (is_due(screen.row())) {
        screen.update(Saving::Eventually, [&](Status& status) {
            if (is_due(status.row)) {
                status.row.hold->releases_at = end;
            }
        });
    }
}

bool must_look(const ScreenRow& row, const Actor& key) {
    return row.keys_that_looked && !row.keys_that_looked->contains(key.id);
}

void require_look(const Pass& pass) {
    if (!pass.caller().is_person() && must_look(pass.screen().row(), pass.caller().actor)) {
        throw stale(
            "A person has used the screen since this key last saw it, so nothing was done. Take a new "
            "screenshot.",
            1);
    }
}

void note_look(const Pass& pass) {
    if (must_look(pass.screen().row(), pass.caller().actor)) {
        pass.screen().update(Saving::Eventually, [&](Status& status) {
            // Ignore a call that began before a person took control: it has not seen what they did.
            if (!status.row.hold && !pass.budget().stopped()) {
                status.row.keys_that_looked.value().insert(pass.caller().actor.id);
            }
        });
    }
}

void keep_paste_from_keys(const Pass& pass) {
    if (pass.caller().is_person() || !pass.screen().get(&ScreenRow::person_pasted)) {
        return;
    }
    pass.check_hold(pass.screen().row());
    clear_paste(pass.screen(), pass.now());
    if (pass.screen().get(&ScreenRow::person_pasted)) {
        throw unavailable(
            "The clipboard may still have a person's text: an application has not handled their last input, "
            "or the helper is not answering. Try again shortly. If health.input stays degraded, restart the "
            "screen.");
    }
}

machine::ClipboardText read_clipboard(const Pass& pass) {
    keep_paste_from_keys(pass);
    require_input_handled(pass);
    machine::ClipboardText text = pass.machine().clipboard().read(pass.budget());
    pass.check();
    return text;
}

void write_clipboard(const Context& context, Pass& pass, const std::string& text) {
    // Take an input turn, so that the write cannot come between another call's copy and paste.
    const TurnQueue::Ticket turn = pass.await_turn(5s);
    if (pass.caller().is_person()) {
        note_person_input(context, pass.screen(), pass.caller().actor);
    }
    keep_paste_from_keys(pass);
    pass.machine().clipboard().write(text, pass.budget());
}

}  // namespace screenhost::screens
