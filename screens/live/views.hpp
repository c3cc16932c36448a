#pragma once

#include "screens/live/view.hpp"

namespace screenhost::screens {

/// The right to open one view, on behalf of whoever made it.
struct ViewLink {
    std::string screen_name;
    ViewMode mode = ViewMode::View;
    /// It must be opened before this.
    Time expires_at;
    Time ends_at;
};

/// The links to live views, and the views that are open. Neither outlives the server.
class Views {
public:
    static constexpr Seconds link_life{60};
    static constexpr std::chrono::minutes view_life{60};
    static constexpr std::size_t max_open = 20;
    /// What making a link needs, and so what opening one needs of its maker.
    static constexpr Access access{Permission::Read, Target::Desktop, InHold::Allowed};

    Views(const Context& context, Credentials& credentials, Gate& gate)
        : context_(context), credentials_(credentials), gate_(gate) {}

    /// Returns the link and its ticket.
    std::pair<ViewLink, std::string> make_link(const Pass& pass, ViewMode mode);
    /// Throws what open() would, and uses nothing up.
    ViewLink check(const std::string& screen_id, const std::string& ticket);
    /// Uses the ticket up, unless it throws. The view is open until it is dropped.
    std::shared_ptr<View> open(const std::string& screen_id, const std::string& ticket);

    int count(const std::string& screen_id) const;
    /// Ends the views whose time is up, or whose key or session has ended.
    void tick();

private:
    struct Ticket {
        std::string hash;
        Caller maker;
        ViewLink link;
        bool used = false;
    };

    struct Open {
        View* view = nullptr;
        Time ends_at;
    };

    struct OfScreen {
        /// Oldest first. They are kept for a while after they lapse, to say why one does not open.
        std::deque<Ticket> tickets;
        std::vector<Open> open;
    };

    std::pair<Ticket, Pass> admit(const std::string& screen_id, const std::string& ticket);
    // These need the mutex.
    Ticket& unused_ticket(const std::string& screen_id, const std::string& ticket);
    /// Throws unless there is room, and returns the view that has to give way for that, if one does.
    View* find_room(const std::string& screen_id, const Caller& caller);

    const Context& context_;
    Credentials& credentials_;
    Gate& gate_;
    mutable std::mutex mutex_;
    std::map<std::string, OfScreen> screens_;
};

}  // namespace screenhost::screens
