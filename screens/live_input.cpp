#include "screens/live_input.hpp"

#include <spdlog/spdlog.h>

#include "screens/control.hpp"

namespace screenhost::screens {
namespace {

namespace live = machine::live;

constexpr std::size_t max_queued_events = 1024;
constexpr std::size_t max_queued_text = 1 << 20;
/// A person's typing is as good as any call, however long the line in front of it is.
constexpr auto turn_limit = 10min;
/// The helper holds the clipboard. The keys behind this text must not wait long for it.
constexpr auto clipboard_limit = 1s;

std::size_t text_size(const LiveInput::Item& item) {
    const auto* text = std::get_if<std::string>(&item);
    return text != nullptr ? text->size() : 0;
}

}  // namespace

LiveInput::LiveInput(const Context& context, const Pass& pass, std::function<void()> on_room)
    : context_(context),
      pass_(pass),
      on_room_(std::move(on_room)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void LiveInput::add(Item item) {
    Screen& screen = pass_.screen();
    std::stop_token tenure = screen.tenure();
    if (!has_control(screen.row(), pass_.caller().actor)) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    const auto* pointer = std::get_if<live::Pointer>(std::get_if<live::Event>(&item));
    const bool motion = pointer != nullptr && std::exchange(buttons_, pointer->buttons) == pointer->buttons &&
                        pointer->wheel == Point();
    if (motion && !queue_.empty() && queue_.back().motion) {
        queue_.back().item = std::move(item);
        return;
    }
    queued_text_ += text_size(item);
    queue_.push_back({std::move(item), screen.turns.join(), std::move(tenure), motion});
    added_.notify_one();
}

bool LiveInput::is_full() const {
    const std::scoped_lock lock(mutex_);
    return queue_.size() >= max_queued_events || queued_text_ >= max_queued_text;
}

void LiveInput::run(const std::stop_token& stop) {
    bool used = false;
    for (;;) {
        std::unique_lock lock(mutex_);
        if (Budget(HeldInput::limit, stop).wait(added_, lock, [this] { return !queue_.empty(); })) {
            const Waiting next = std::move(queue_.front());
            queue_.pop_front();
            queued_text_ -= text_size(next.item);
            lock.unlock();
            on_room_();
            in_turn(next.ticket, Budget(turn_limit, next.tenure),
                    [&](const Budget& budget) { deliver(next.item, budget); });
            used = true;
            continue;
        }
        // The view has closed, or is silent, as it would be on a broken connection.
        buttons_.reset();
        lock.unlock();
        if (std::exchange(used, false)) {
            let_go();
        }
        if (stop.stop_requested()) {
            return;
        }
    }
}

void LiveInput::deliver(const Item& item, const Budget& budget) {
    const auto* event = std::get_if<live::Event>(&item);
    note_person_input(context_, pass_.screen(), pass_.caller().actor,
                      event != nullptr ? Pasting::No : Pasting::Yes);
    pass_.screen().last_view = this;
    if (event != nullptr) {
        pass_.machine().input().relay(*event, budget);
    } else {
        pass_.machine().clipboard().write(std::get<std::string>(item), budget.at_most(clipboard_limit));
    }
}

// Also while the server stops. The end of a hold lets go by itself, and so does the person's next view.
void LiveInput::let_go() {
    Screen& screen = pass_.screen();
    const auto still_holds = [&] { return has_control(screen.row(), pass_.caller().actor); };
    if (still_holds()) {
        in_turn(screen.turns.join(), Budget(call_time_limit), [&](const Budget& budget) {
            if (screen.last_view == this && still_holds()) {
                pass_.machine().input().relay(live::LetGo(), budget);
            }
        });
    }
}

void LiveInput::in_turn(const TurnQueue::Ticket& ticket, const Budget& budget,
                        const std::function<void(const Budget&)>& work) {
    try {
        if (ticket.await_turn(budget) && !budget.stopped()) {
            work(budget);
        }
    } catch (const std::exception& error) {
        pass_.screen().held.distrust();
        // Not the message, which can name the key.
        spdlog::debug("Live input on {} failed with {}", pass_.screen().id(),
                      name_of(as_error(error).code()));
    }
}

}  // namespace screenhost::screens
