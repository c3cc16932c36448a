#include "screens/live/views.hpp"

#include <fmt/format.h>

#include "common/crypto.hpp"

namespace screenhost::screens {
namespace {

/// The most link tickets kept for a screen. The oldest is dropped first, sparing people's unopened links.
constexpr std::size_t max_tickets = 1000;
constexpr auto ticket_memory = 24h;

}  // namespace

std::pair<ViewLink, std::string> Views::make_link(const Pass& pass, ViewMode mode) {
    if (mode == ViewMode::Interactive && !pass.caller().is_person()) {
        throw Error(Code::HumanOnly,
                    "Only a person who is signed in gets an interactive view. Leave 'mode' out.");
    }
    const Time now = context_.clock.now();
    const ViewLink link{pass.screen().row().name, mode, now + link_life, now + view_life};
    const std::string ticket = new_id("vt");
    const std::scoped_lock lock(mutex_);
    std::deque<Ticket>& tickets = screens_[pass.screen().id()].tickets;
    if (tickets.size() == max_tickets) {
        const auto spare = std::ranges::find_if(tickets, [&](const Ticket& old) {
            return !old.maker.is_person() || old.used || old.link.expires_at <= now;
        });
        tickets.erase(spare != tickets.end() ? spare : tickets.begin());
    }
    tickets.push_back({secret_hash(ticket), pass.caller(), link});
    return {link, ticket};
}

Views::Ticket& Views::unused_ticket(const std::string& screen_id, const std::string& ticket) {
    if (const auto screen = screens_.find(screen_id); screen != screens_.end()) {
        std::deque<Ticket>& tickets = screen->second.tickets;
        if (const auto known = std::ranges::find(tickets, secret_hash(ticket), &Ticket::hash);
            known != tickets.end()) {
            if (known->used) {
                throw unauthenticated(
                    "used", "This link has been opened already, and opens only once. Ask for a new one.");
            }
            return *known;
        }
    }
    throw unauthenticated(
        "unknown",
        "This link is incomplete, old, or from before a restart of the server. Ask for a new one.");
}

std::pair<Views::Ticket, Pass> Views::admit(const std::string& screen_id, const std::string& ticket) {
    std::unique_lock lock(mutex_);
    const Ticket known = unused_ticket(screen_id, ticket);
    if (known.link.expires_at <= context_.clock.now()) {
        throw unauthenticated("expired", "This link was not opened within 60 seconds. Ask for a new one.");
    }
    find_room(screen_id, known.maker);
    lock.unlock();
    try {
        credentials_.confirm(known.maker);
    } catch (const Error& error) {
        throw error.code() != Code::Unauthenticated
            ? error
            : unauthenticated("revoked",
                              "The key or sign-in that made this link has ended. Ask for a new link.");
    }
    Arrival arrival = gate_.arrive(known.maker, access, gate_.authorize(known.maker, access, screen_id));
    return {known, gate_.admit(known.maker, access, {}, std::move(arrival))};
}

// At the limit, a person's new view displaces an API key's oldest, so agents cannot lock people out.
View* Views::find_room(const std::string& screen_id, const Caller& caller) {
    const std::vector<OpenView>& open = screens_[screen_id].open;
    if (std::ranges::count_if(open, &OpenView::is_live) < max_open) {
        return nullptr;
    }
    const auto oldest_of_a_key = std::ranges::find_if(
        open, [](const OpenView& one) { return one.is_live() && !one.view->caller().is_person(); });
    if (!caller.is_person() || oldest_of_a_key == open.end()) {
        throw Error(Code::RateLimited,
                    fmt::format("This screen has its limit of {} open views. Close one.", max_open))
            .retry_after(5s);
    }
    return oldest_of_a_key->view;
}

ViewLink Views::check(const std::string& screen_id, const std::string& ticket) {
    return admit(screen_id, ticket).first.link;
}

std::shared_ptr<View> Views::open(const std::string& screen_id, const std::string& ticket) {
    auto [known, pass] = admit(screen_id, ticket);
    const Gate::Seat seat = gate_.count(known.maker);
    // A view's destructor waits for its input to be delivered. The list does not own the views, so that
    // tick() never has to run that destructor.
    std::shared_ptr<View> view(new View(context_, std::move(pass), known.link.mode), [this, screen_id,
                                                                                      seat](View* closed) {
        const std::unique_ptr<View> owned(closed);
        const std::scoped_lock lock(mutex_);
        std::erase_if(screens_[screen_id].open, [&](const OpenView& open) { return open.view == closed; });
    });
    const std::scoped_lock lock(mutex_);
    Ticket& unused = unused_ticket(screen_id, ticket);
    if (View* displaced = find_room(screen_id, known.maker)) {
        displaced->end(ViewEnd::Displaced);
    }
    unused.used = true;
    screens_[screen_id].open.push_back({view.get(), known.link.ends_at});
    return view;
}

int Views::count(const std::string& screen_id) const {
    const std::scoped_lock lock(mutex_);
    const auto screen = screens_.find(screen_id);
    if (screen == screens_.end()) {
        return 0;
    }
    return static_cast<int>(std::ranges::count_if(screen->second.open, &OpenView::is_live));
}

void Views::tick() {
    const Time now = context_.clock.now();
    const std::scoped_lock lock(mutex_);
    for (auto& [id, screen] : screens_) {
        while (!screen.tickets.empty() && screen.tickets.front().link.expires_at + ticket_memory <= now) {
            screen.tickets.pop_front();
        }
        for (const OpenView& open : screen.open) {
            if (open.ends_at <= now) {
                open.view->end(ViewEnd::TimeUp);
            }
            // Ask the database, since the command line can revoke an API key from another process.
            try {
                credentials_.confirm(open.view->caller());
            } catch (const Error&) {
                open.view->end(ViewEnd::Revoked);
            }
        }
    }
    std::erase_if(screens_, [](const auto& entry) {
        return entry.second.tickets.empty() && entry.second.open.empty();
    });
}

}  // namespace screenhost::screens
