#pragma once

#include "screens/access/tickets.hpp"
#include "screens/live/view.hpp"

namespace screenhost::screens {

/// The right to open one view, on behalf of the caller who made the link.
struct ViewLink {
    std::string screen_name;
    ViewMode mode = ViewMode::View;
    /// The link must be opened before this time.
    Time expires_at;
    Time ends_at;
};

/// Tracks the links to live views, and the open views. Both are lost when the server restarts.
class Views {
public:
    static constexpr Seconds link_life{60};
    static constexpr std::chrono::minutes view_life{60};
    static constexpr int max_open = 20;
    /// A caller needs this access to make a link, and must still have it when the link is opened.
    static constexpr Access access{Permission::Read, Target::Desktop, InHold::Allowed};

    Views(const Context& context, Credentials& credentials, Gate& gate)
        : context_(context), credentials_(credentials), gate_(gate) {}

    /// Returns the link and its ticket, the single-use secret that open() takes.
    std::pair<ViewLink, std::string> make_link(const Pass& pass, ViewMode mode);
    /// Throws what open() would throw, but leaves the ticket unused.
    ViewLink check(const std::string& screen_id, const std::string& ticket);
    /// Opens a view and, on success, uses up the ticket. The view closes when its last pointer is dropped.
    std::shared_ptr<View> open(const std::string& screen_id, const std::string& ticket);

    int count(const std::string& screen_id) const;
    /// Ends the views whose time is up, or whose API key or session has ended.
    void tick();

private:
    using Ticket = Tickets<ViewLink>::Ticket;

    struct OpenView {
        View* view = nullptr;
        Time ends_at;

        bool is_live() const { return !view->ending(); }
    };

    std::pair<Ticket, Pass> admit(const std::string& screen_id, const std::string& ticket);
    // The caller of the next two functions holds the mutex.
    Ticket& unused_ticket(const std::string& screen_id, const std::string& ticket);
    /// Returns the view that must close to make room, or null. Throws RATE_LIMITED if there is no room.
    View* find_room(const std::string& screen_id, const Caller& caller);

    const Context& context_;
    Credentials& credentials_;
    Gate& gate_;
    mutable std::mutex mutex_;
    Tickets<ViewLink> tickets_;
    std::map<std::string, std::vector<OpenView>> open_;
};

}  // namespace screenhost::screens
