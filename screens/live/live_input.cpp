#include "screens/live/live_input.hpp"

#include <spdlog/spdlog.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "common/chores.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

namespace live = machine::live;

constexpr std::size_t max_queued_events = 1024;
constexpr std::size_t max_queued_text = 1 << 20;
/// How long an event may wait for its turn. Generous, so that typing is not dropped behind many calls.
constexpr auto turn_limit = 10min;
/// The timeout for setting the clipboard through the guest helper. Short, as keystrokes queue behind it.
constexpr auto clipboard_limit = 1s;
/// The timeout for a paste, which waits for the application so that later keystrokes land after its text. It
/// must be shorter than `finish_limit` in control.cpp, the time that Control::release() allows one event.
constexpr auto live_paste_limit = 15s;
/// How much of that time a paste waits for the application to act on a preceding copy or cut shortcut.
constexpr auto copy_limit = 10s;
/// How long a paste waits after any other input, which may have been a copy from a menu.
constexpr auto menu_copy_limit = 2s;
constexpr std::array<qmp::Keysym, 4> copy_keys{XKB_KEY_c, XKB_KEY_C, XKB_KEY_x, XKB_KEY_X};

std::size_t text_size(const LiveInput::Item& item) {
    if (const auto* paste = std::get_if<LivePaste>(&item)) {
        return paste->text.size();
    }
    const auto* text = std::get_if<std::string>(&item);
    return text != nullptr ? text->size() : 0;
}

}  // namespace

LiveInput::LiveInput(const Context& context, const Pass& pass, std::function<void()> on_change)
    : context_(context),
      pass_(pass),
      on_change_(std::move(on_change)),
      thread_(keep_running("deliver a person's input", [this](const std::stop_token& stop) { run(stop); })) {}

void LiveInput::add(Item item) {
    Screen& screen = pass_.screen();
    std::stop_token control_token = screen.control_token();
    // Restart the idle timer now, so that the person cannot lose control while the item is queued.
    keep_control(context_, screen, pass_.caller().actor);
    if (!has_control(screen.row(), pass_.caller().actor)) {
        return note_loss(item);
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
    queue_.push_back({std::move(item), screen.turns.join(), std::move(control_token), motion});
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
            on_change_();
            if (!deliver_in_turn(next)) {
                note_loss(next.item);
            }
            used = true;
            continue;
        }
        // The view has closed or gone silent, as on a broken connection, so release what it holds down.
        buttons_.reset();
        lock.unlock();
        if (std::exchange(used, false)) {
            release_held();
        }
        if (stop.stop_requested()) {
            return;
        }
    }
}

bool LiveInput::deliver_in_turn(const Waiting& waiting) {
    return in_turn(waiting.ticket, Budget(turn_limit, waiting.control_token), [&](const Budget& budget) {
        if (!pass_.credential_ending()) {
            note_person_input(context_, pass_.screen(), pass_.caller().actor);
            pass_.screen().last_view = this;
            std::visit([&](const auto& item) { deliver(item, budget); }, waiting.item);
        }
    });
}

void LiveInput::deliver(const live::Event& event, const Budget& budget) {
    if (const auto* key = std::get_if<live::Key>(&event)) {
        if (key->key == XKB_KEY_Control_L || key->key == XKB_KEY_Control_R) {
            ctrl_is_down_ = key->down;
        }
        may_copy_ |= ctrl_is_down_ && key->down && std::ranges::count(copy_keys, key->key) > 0;
    }
    pass_.machine().input().relay(event, budget);
}

void LiveInput::deliver(const std::string& text, const Budget& budget) {
    pass_.machine().clipboard().write(text, budget.at_most(clipboard_limit));
}

// If the guest's clipboard is newer, it is pasted untouched, since it may hold a picture or rich text.
void LiveInput::deliver(const LivePaste& paste, const Budget& budget) {
    machine::Machine& guest = pass_.machine();
    const Budget limited = budget.at_most(live_paste_limit);
    if (!guest.input().await_handled(limited.at_most(may_copy_ ? copy_limit : menu_copy_limit)) &&
        may_copy_) {
        throw unavailable("The paste could overwrite a cut that the application has yet to make.");
    }
    may_copy_ = false;
    if (paste.text.empty() || guest.clipboard().latest_copy() > paste.outdates) {
        guest.input().relay(live::PasteCopy{paste.plain}, limited);
    } else {
        guest.input().paste(paste.text, limited);
    }
}

// Reports dropped input to the viewer, except pointer moves and key releases, which nobody would miss.
void LiveInput::note_loss(const Item& item) {
    const auto* event = std::get_if<live::Event>(&item);
    const auto* key = std::get_if<live::Key>(event);
    const auto* pointer = std::get_if<live::Pointer>(event);
    if (event == nullptr || (key != nullptr && key->down) ||
        (pointer != nullptr && !pointer->buttons.empty())) {
        lost_ = true;
        on_change_();
    }
}

// Releases the keys and buttons that this view holds down, even while the server is stopping. Does nothing
// once control has ended or another view has sent input, since both of those release them already.
void LiveInput::release_held() {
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

bool LiveInput::in_turn(const TurnQueue::Ticket& ticket, const Budget& budget,
                        const std::function<void(const Budget&)>& work) {
    try {
        if (ticket.await_turn(budget) && !budget.stopped()) {
            work(budget);
            return true;
        }
    } catch (const std::exception& error) {
        pass_.screen().held.distrust();
        // Log only the error's code, since its message can reveal which key the person pressed.
        spdlog::debug("Live input on {} failed with {}", pass_.screen().id(),
                      name_of(as_error(error).code()));
    }
    return false;
}

}  // namespace screenhost::screens
