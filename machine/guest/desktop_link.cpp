#include "machine/guest/desktop_link.hpp"

#include "guest/desktop/keys.hpp"

namespace screenhost::machine {
namespace {

constexpr int max_desktop_side = 16384;
/// How long to wait for input to arrive while the window manager is hung. Key presses and pointer moves still
/// get through, unless a click is queued ahead of them.
constexpr auto arrival_limit_past_hung_manager = 2s;

bool is_size_up_to(Size size, int side) {
    return size.width > 0 && size.height > 0 && size.width <= side && size.height <= side;
}

}  // namespace

DesktopLink::DesktopLink(const std::filesystem::path& socket, Platform platform,
                         std::function<void()> on_change)
    : platform_(platform),
      on_change_(std::move(on_change)),
      in_flight_(platform.profile == Profile::Linux ? InFlight::virtio_window : InFlight::ps2_window),
      link_(socket, {.on_session = [this](bool /*open*/) { forget_session(); },
                     .on_event = [this](const wire::Frame& event) { receive(event); }}) {}

void DesktopLink::await_status(const Budget& budget) {
    std::unique_lock lock(mutex_);
    budget.at_most(last_heard_ + patience - Budget::Steady::now()).wait(changed_, lock, [&] {
        return status_.has_value();
    });
}

Link& DesktopLink::answering_link(const Budget& budget) {
    await_status(budget);
    if (!size()) {
        throw unavailable(
            "That needs the helper on the guest's desktop, which is not answering. Try again once "
            "health.input is ok.");
    }
    return link_;
}

void DesktopLink::require_window_manager() {
    if (state().window_manager_hung) {
        throw unavailable(
            "The guest's window manager is not answering, so clicks and changes to windows would not arrive. "
            "Try again once health.input is ok, or restart it with a command.");
    }
}

display::Pointer DesktopLink::pointer() {
    // VGA has no hardware cursor, so the guest draws the pointer itself. Return an empty shape for it.
    static const auto nothing = std::make_shared<const display::PointerShape>();
    const std::lock_guard lock(mutex_);
    return platform_.profile == Profile::Linux ? pointer_ : display::Pointer{pointer_.at, nothing};
}

void DesktopLink::set_pointer(Point at) {
    std::unique_lock lock(mutex_);
    const display::Pointer before = pointer_;
    pointer_.at = at;
    announce_pointer(std::move(lock), before);
}

// Keeps waiting even if the guest's helper goes silent: the whole guest may be frozen, and would lose input.
bool DesktopLink::await_room(std::size_t entries, wire::Session session, const Budget& budget) {
    std::unique_lock lock(mutex_);
    return budget.wait(changed_, lock, [&] { return !listening(session) || in_flight_.has_room(entries); }) &&
           listening(session);
}

bool DesktopLink::await_arrival(wire::Session session, const Budget& budget) {
    std::unique_lock lock(mutex_);
    const auto over = [&] { return in_flight_.empty() || !listening(session) || !answering(); };
    const auto over_or_hung = [&] { return over() || state_.window_manager_hung; };
    while (!over_or_hung() && !budget.spent()) {
        budget.at_most(last_heard_ + patience - Budget::Steady::now()).wait(changed_, lock, over_or_hung);
    }
    budget.at_most(arrival_limit_past_hung_manager).wait(changed_, lock, over);
    return in_flight_.empty();
}

void DesktopLink::forget_session() {
    std::unique_lock lock(mutex_);
    const display::Pointer before = pointer_;
    last_heard_ = Budget::Steady::now();
    status_.reset();
    has_copy_ = false;
    reports_windows_ = false;
    state_ = {};
    focus_ = {};
    pointer_.shape.reset();
    changed_.notify_all();
    announce_pointer(std::move(lock), before);
}

void DesktopLink::receive(const wire::Frame& event) {
    using namespace wire::desktop;
    std::unique_lock lock(mutex_);
    const display::Pointer before = pointer_;
    last_heard_ = Budget::Steady::now();
    session_ = event.header.session;
    if (event.is<Arrivals>()) {
        for (const Arrival& arrival : event.as<Arrivals>().events) {
            in_flight_.arrive(arrival);
        }
    } else if (event.is<Status>()) {
        take(event.as<Status>());
    } else if (event.is<wire::DesktopState>()) {
        state_ = event.as<wire::DesktopState>();
    } else if (event.is<wire::WindowsChanged>()) {
        reports_windows_ = true;
        ++windows_version_;
    } else if (event.is<Cursor>()) {
        take(event.as<Cursor>());
    } else if (event.is<ClipboardNews>()) {
        has_copy_ = event.as<ClipboardNews>().copied;
        copies_ += has_copy_ ? 1 : 0;
    } else if (event.is<LayoutNews>()) {
        take(event.as<LayoutNews>());
    } else if (event.is<FocusNews>()) {
        focus_ = event.as<FocusNews>();
    }
    changed_.notify_all();
    announce_pointer(std::move(lock), before);
    if (event.is<ClipboardNews>() && on_change_) {
        on_change_();
    }
}

void DesktopLink::take(const wire::desktop::Status& status) {
    if (!is_size_up_to(status.size, max_desktop_side)) {
        return;
    }
    status_ = status;
    // Ignore the reported position while input is in flight, since it may be from before our last move.
    if (status.pointer && all_of(status.size).contains(*status.pointer) && in_flight_.empty()) {
        pointer_.at = *status.pointer;
    }
}

void DesktopLink::take(wire::desktop::Cursor cursor) {
    const Size size = cursor.size;
    pointer_.shape.reset();
    if (is_size_up_to(size, wire::desktop::max_cursor_side) &&
        all_of({size.width + 1, size.height + 1}).contains(cursor.hotspot) &&
        std::cmp_equal(cursor.argb.size(), size.width * size.height)) {
        pointer_.shape = std::make_shared<display::PointerShape>(
            display::PointerShape{size, cursor.hotspot, std::move(cursor.argb)});
    }
}

void DesktopLink::take(const wire::desktop::LayoutNews& news) {
    keyboard_ = {{}, news.caps_lock};
    for (const auto& [keysym, stroke] : news.bindings) {
        if (wire::desktop::can_press(stroke)) {
            keyboard_.layout[keysym] = stroke;
        }
    }
}

void DesktopLink::announce_pointer(std::unique_lock<std::mutex> lock, const display::Pointer& before) {
    const bool changed = pointer_.at != before.at || pointer_.shape != before.shape;
    // The callback may call pointer(), which takes the lock.
    lock.unlock();
    if (changed && on_change_) {
        on_change_();
    }
}

}  // namespace screenhost::machine
