#include "screens/control.hpp"

#include <spdlog/spdlog.h>

namespace screenhost::screens {
namespace {

/// From the call's arrival, which leaves time to answer within 2 s.
constexpr Millis take_limit = 1700ms;
/// How long Release lets the person's own input go on.
constexpr Seconds finish_limit{10};
constexpr Seconds chore_limit{2};
constexpr Seconds least_clock_step{1};
/// Keys can read the timer. In steps of this size, it shows them nothing of the rhythm of a password.
using TimerStep = std::chrono::duration<std::int64_t, std::ratio<1, 2>>;

/// A hold outlasts a reboot, so that no program in the guest can end it that way.
bool can_be_held(State state) {
    return state == State::Running || state == State::Restarting;
}

void try_on_guest(Screen& screen, const char* what,
                  const std::function<void(machine::Machine&, const Budget&)>& work) {
    try {
        const Budget budget(chore_limit, screen.interruption());
        work(*screen.running_machine(), budget);
    } catch (const Error& error) {
        spdlog::debug("Cannot {} on {} yet: {}", what, screen.id(), error.what());
    }
}

void clear_paste(Screen& screen) {
    if (screen.row().person_pasted) {
        try_on_guest(screen, "clear the clipboard", [&](machine::Machine& guest, const Budget& budget) {
            guest.clipboard().write("", budget);
            screen.update(Saving::Eventually, [](Status& status) { status.row.person_pasted = false; });
        });
    }
}

bool can_clear_paste(const Screen& screen) {
    const ScreenRow row = screen.row();
    const std::shared_ptr<machine::Machine> guest = screen.machine();
    return row.person_pasted && !row.hold && guest && guest->health().input == machine::Condition::Ok;
}

}  // namespace

Hold Control::take(const Pass& pass) {
    const Budget budget(pass.arrived_at() + take_limit, {});
    const ScreenPtr& screen = pass.screen_ptr();
    const Actor& person = pass.caller().actor;
    // Ahead of the person's first input.
    TurnQueue::Ticket ticket = screen->turns.join();
    bool taken = false;
    // A full disk must not keep a person from stepping in.
    const Status status = screen->update(Saving::Eventually, [&](Status& next) {
        pass.check_hold(next.row);
        refuse_if_busy(next);
        if (!can_be_held(next.row.state)) {
            throw not_running(next.row.state);
        }
        const Time now = context_.clock.now();
        taken = !next.row.hold;
        next.row.hold =
            Hold{person, taken ? now : next.row.hold->since, now + context_.settings.control_idle};
    });
    if (taken) {
        history_.add_event(*screen, "control.taken", person, person.name + " took control");
        screen->held.distrust();
        in_turn(std::move(ticket), [this, screen] { release_keys(*screen); });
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
    const TurnQueue::Ticket ticket = screen.turns.join();
    if (!ticket.await_turn(pass.budget().at_most(finish_limit))) {
        screen.end_tenure();
    }
    const bool has_turn = ticket.await_turn(pass.budget().at_most(finish_limit));
    screen.held.distrust();
    if (has_turn && has_control(screen.row(), person)) {
        release_keys(screen);
        clear_paste(screen);
    }
    end(screen, person, "released", person.name + " released control",
        [&](const Hold& hold) { return hold.person.id == person.id; });
}

std::optional<Hold> Control::await_change(const Pass& pass, std::optional<bool> seen, Seconds wait) {
    std::optional<Hold> hold = pass.screen().row().hold;
    const bool before = seen.value_or(hold.has_value());
    pass.screen().changes.wait(pass.budget().at_most(wait), [&] {
        hold = pass.screen().row().hold;
        return hold.has_value() != before;
    });
    return hold;
}

void Control::tick(const ScreenPtr& screen) {
    const ScreenRow row = screen->row();
    if (row.hold && !can_be_held(row.state)) {
        end(*screen, {}, "screen_stopped", row.hold->person.name + "'s control ended, as the screen stopped",
            [](const Hold& /*hold*/) { return true; });
        return;
    }
    // A call that has the turn lets go of keys itself, before each of its actions.
    TurnQueue::Ticket ticket = screen->turns.join();
    if (!ticket.await_turn(Budget(0s))) {
        return;
    }
    const Time now = context_.clock.now();
    if (follow_clock_step(*screen)) {
        return;
    }
    const auto is_idle = [now](const Hold& hold) { return hold.releases_at <= now; };
    if (const std::optional<Hold> hold = screen->row().hold; hold && is_idle(*hold)) {
        in_turn(std::move(ticket), [this, screen, is_idle, name = hold->person.name] {
            screen->held.distrust();
            release_keys(*screen);
            clear_paste(*screen);
            end(*screen, {}, "idle",
                fmt::format("{}'s control ended after {} s without input", name,
                            context_.settings.control_idle.count()),
                is_idle);
        });
    } else if (row.state == State::Running &&
               (screen->held.is_due(context_.steady.now()) || can_clear_paste(*screen))) {
        in_turn(std::move(ticket), [this, screen] {
            release_keys(*screen);
            if (!screen->row().hold) {
                clear_paste(*screen);
            }
        });
    }
}

bool Control::follow_clock_step(Screen& screen) const {
    const Millis offset = context_.clock.now() - context_.steady.now();
    if (std::chrono::abs(offset - screen.clock_offset) < least_clock_step) {
        return false;
    }
    screen.clock_offset = offset;
    if (screen.row().hold) {
        screen.update(Saving::Eventually, [&](Status& status) {
            if (status.row.hold) {
                status.row.hold->releases_at = context_.clock.now() + context_.settings.control_idle;
            }
        });
    }
    return true;
}

void Control::in_turn(TurnQueue::Ticket ticket, std::function<void()> work) {
    const auto run = [](TurnQueue::Ticket&& waiting, std::function<void()>&& kept) {
        // Both go when this ends, not when its future does.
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

void Control::release_keys(Screen& screen) const {
    try_on_guest(screen, "release keys", [&](machine::Machine& guest, const Budget& budget) {
        screen.held.release_due(guest.input(), context_.steady.now(), budget);
    });
}

void Control::end(Screen& screen, const Actor& actor, const std::string& reason, const std::string& summary,
                  const std::function<bool(const Hold&)>& due) {
    bool ended = false;
    screen.update(Saving::Eventually, [&](Status& status) {
        ended = status.row.hold && due(*status.row.hold);
        if (ended) {
            status.row.hold.reset();
        }
    });
    if (ended) {
        history_.add_event(screen, "control.released", actor, summary, reason);
    }
}

void note_person_input(const Context& context, Screen& screen, const Actor& person, Pasting pasting) {
    const Time now = context.clock.now();
    const Time due = now + context.settings.control_idle;
    const ScreenRow row = screen.row();
    require_control(row, person, now);
    const bool seen_by_none = row.keys_that_looked && row.keys_that_looked->empty();
    if (seen_by_none && due <= row.hold->releases_at && (pasting == Pasting::No || row.person_pasted)) {
        return;
    }
    screen.update(Saving::Eventually, [&](Status& status) {
        require_control(status.row, person, now);
        status.row.hold->releases_at = std::chrono::ceil<TimerStep>(due);
        status.row.input_seq = ++screen.inputs_done;
        status.row.last_action_at = std::chrono::floor<TimerStep>(now);
        status.row.keys_that_looked.emplace();
        status.row.person_pasted |= pasting == Pasting::Yes;
    });
}

bool must_look(const ScreenRow& row, const Actor& key) {
    return row.keys_that_looked && !row.keys_that_looked->contains(key.id);
}

void note_look(const Pass& pass) {
    if (must_look(pass.screen().row(), pass.caller().actor)) {
        pass.screen().update(Saving::Eventually, [&](Status& status) {
            // A look from before a hold says nothing of what was done in it.
            if (!status.row.hold && !pass.budget().stopped()) {
                status.row.keys_that_looked.value().insert(pass.caller().actor.id);
            }
        });
    }
}

void keep_paste_from_keys(const Pass& pass) {
    if (pass.caller().is_person() || !pass.screen().row().person_pasted) {
        return;
    }
    pass.check_hold(pass.screen().row());
    clear_paste(pass.screen());
    if (pass.screen().row().person_pasted) {
        throw unavailable(
            "The clipboard may still have a person's text, and the helper that can clear it is not "
            "answering. Try again once health.input is ok, or restart the screen.");
    }
}

machine::ClipboardText read_clipboard(const Pass& pass) {
    keep_paste_from_keys(pass);
    machine::ClipboardText text = pass.machine().clipboard().read(pass.budget());
    pass.check();
    return text;
}

void write_clipboard(const Context& context, Pass& pass, const std::string& text) {
    // In its turn, so that it cannot come between another call's copy and paste.
    const TurnQueue::Ticket turn = pass.await_turn(5s);
    if (pass.caller().is_person()) {
        note_person_input(context, pass.screen(), pass.caller().actor, Pasting::Yes);
    }
    keep_paste_from_keys(pass);
    pass.machine().clipboard().write(text, pass.budget());
}

}  // namespace screenhost::screens
