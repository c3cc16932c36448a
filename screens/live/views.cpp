#include "screens/live/views.hpp"

#include <fmt/format.h>

namespace screenhost::screens {

std::pair<ViewLink, std::string> Views::make_link(const Pass& pass, ViewMode mode) {
    if (mode == ViewMode::Interactive && !pass.caller().is_person()) {
        throw Error(Code::HumanOnly,
                    "Only a person who is signed in gets an interactive view. Leave 'mode' out.");
    }
    const Time now = context_.clock.now();
    const ViewLink link{pass.screen().row().name, mode, now + link_life, now + view_life};
    const std::scoped_lock lock(mutex_);
    return {link, tickets_.issue(pass.screen().id(), "vt", {pass.caller(), link.expires_at, link}, now)};
}

Views::Ticket& Views::unused_ticket(const std::string& screen_id, const std::string& ticket) {
    Ticket& known = tickets_.find(screen_id, ticket);
    if (known.used) {
        throw unauthenticated("used",
                              "This link has been opened already, and opens only once. Ask for a new one.");
    }
    return known;
}

std::pair<Views::Ticket, Pass> Views::admit(const std::string& screen_id, const std::string& ticket) {
    std::unique_lock lock(mutex_);
    const Ticket known = unused_ticket(screen_id, ticket);
    if (known.expires_at <= context_.clock.now()) {
        throw unauthenticated("expired", "This link was not opened within 60 seconds. Ask for a new one.");
    }
    find_room(screen_id, known.maker);
    lock.unlock();
    confirm_maker(credentials_, known.maker);
    return {known, gate_.admit_stream(known.maker, access, screen_id)};
}

// At the limit, a person's new view displaces an API key's oldest, so agents cannot lock people out.
View* Views::find_room(const std::string& screen_id, const Caller& caller) {
    const std::vector<OpenView>& open = open_[screen_id];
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
    return admit(screen_id, ticket).first.grant;
}

std::shared_ptr<View> Views::open(const std::string& screen_id, const std::string& ticket) {
    auto [known, pass] = admit(screen_id, ticket);
    const Gate::Seat seat = gate_.count(known.maker);
    // A view's destructor waits for its input to be delivered. The list does not own the views, so that
    // tick() never has to run that destructor.
    std::shared_ptr<View> view(
        new View(context_, std::move(pass), known.grant.mode), [this, screen_id, seat](View* closed) {
            const std::unique_ptr<View> owned(closed);
            const std::scoped_lock lock(mutex_);
            std::erase_if(open_[screen_id], [&](const OpenView& open) { return open.view == closed; });
        });
    const std::scoped_lock lock(mutex_);
    Ticket& unused = unused_ticket(screen_id, ticket);
    if (View* displaced = find_room(screen_id, known.maker)) {
        displaced->end(ViewEnd::Displaced);
    }
    unused.used = true;
    open_[screen_id].push_back({view.get(), known.grant.ends_at});
    return view;
}

int Views::count(const std::string& screen_id) const {
    const std::scoped_lock lock(mutex_);
    const auto screen = open_.find(screen_id);
    if (screen == open_.end()) {
        return 0;
    }
    return static_cast<int>(std::ranges::count_if(screen->second, &OpenView::is_live));
}

void Views::tick() {
    const Time now = context_.clock.now();
    const std::scoped_lock lock(mutex_);
    tickets_.prune(now);
    for (const auto& [id, views] : open_) {
        for (const OpenView& open : views) {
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
    std::erase_if(open_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace screenhost::screens
