#pragma once

#include <deque>

#include "common/crypto.hpp"
#include "screens/access/credentials.hpp"

namespace screenhost::screens {

/// Keeps the tickets in URLs, which act on one screen for the caller who asked for them. Each has a `Grant`
/// that says what it is good for. Tickets are lost when the server restarts. The owner must lock around all
/// use.
template <typename Grant>
class Tickets {
public:
    struct Ticket {
        Caller maker;
        Time expires_at;
        Grant grant;
        bool used = false;
        std::string hash;
    };

    /// Returns the ticket's secret.
    std::string issue(const std::string& screen_id, std::string_view prefix, Ticket ticket, Time now) {
        std::deque<Ticket>& tickets = screens_[screen_id];
        if (tickets.size() == max_tickets) {
            const auto spare = std::ranges::find_if(tickets, [&](const Ticket& old) {
                return !old.maker.is_person() || old.used || old.expires_at <= now;
            });
            tickets.erase(spare != tickets.end() ? spare : tickets.begin());
        }
        std::string secret = new_id(prefix);
        ticket.hash = secret_hash(secret);
        tickets.push_back(std::move(ticket));
        return secret;
    }

    /// Returns the ticket, even if it is used or has expired. Throws UNAUTHENTICATED if it is unknown.
    Ticket& find(const std::string& screen_id, const std::string& secret) {
        if (const auto screen = screens_.find(screen_id); screen != screens_.end()) {
            if (const auto known = std::ranges::find(screen->second, secret_hash(secret), &Ticket::hash);
                known != screen->second.end()) {
                return *known;
            }
        }
        throw unauthenticated(
            "unknown",
            "This link is incomplete, old, or from before a restart of the server. Ask for a new one.");
    }

    /// Expired tickets are kept for a day, so that an error can say "expired".
    void prune(Time now) {
        for (auto& [id, tickets] : screens_) {
            while (!tickets.empty() && tickets.front().expires_at + 24h <= now) {
                tickets.pop_front();
            }
        }
        std::erase_if(screens_, [](const auto& screen) { return screen.second.empty(); });
    }

private:
    /// The most tickets kept for a screen. The oldest is dropped first, sparing people's unused ones.
    static constexpr std::size_t max_tickets = 1000;

    std::map<std::string, std::deque<Ticket>> screens_;
};

/// Throws unless the API key or session of a ticket's maker is still valid.
inline void confirm_maker(Credentials& credentials, const Caller& maker) try {
    credentials.confirm(maker);
} catch (const Error& error) {
    throw error.code() != Code::Unauthenticated
        ? error
        : unauthenticated("revoked", "The key or sign-in that made this link has ended. Ask for a new link.");
}

}  // namespace screenhost::screens
