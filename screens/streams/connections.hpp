#pragma once

#include "screens/access/tickets.hpp"
#include "screens/streams/guest_stream.hpp"

namespace screenhost::screens {

struct DevToolsTicket {
    std::string secret;
    Time expires_at;
};

/// Connects callers to TCP ports in guests: for tunnels, for ports' visitors and for DevTools.
class Connections {
public:
    /// The limit for one screen. It leaves some of the guest's channels for terminals and folders.
    static constexpr int max_open = 192;
    /// The limit for all screens' ports. Anyone can visit a link, and must not be able to lock the keys out.
    static constexpr int max_visitors = Gate::max_open_for_keys / 2;
    static constexpr std::chrono::minutes ticket_life{10};

    Connections(const Context& context, Credentials& credentials, Gate& gate)
        : context_(context), credentials_(credentials), gate_(gate) {}

    /// Connects for a caller with the `network` permission. `port_closed` also ends the connection.
    std::unique_ptr<GuestStream> to_port(const Caller& caller, const std::string& screen_id,
                                         std::uint16_t port, std::stop_token port_closed = {});

    DevToolsTicket issue_ticket(const Pass& pass);
    /// Connects to the browser's debugging port for a ticket's maker. Call watch_devtools() once the
    /// connection has become a WebSocket.
    std::unique_ptr<GuestStream> to_devtools(const std::string& screen_id, const std::string& ticket);
    /// Makes the input and navigation on a DevTools WebSocket count as input.
    void watch_devtools(GuestStream& stream) const;

    void prune();

private:
    Gate::Seat take_visitors_seat();
    std::unique_ptr<GuestStream> connect(Pass pass, std::uint16_t port, Gate::Seat seat,
                                         std::stop_token port_closed);

    const Context& context_;
    Credentials& credentials_;
    Gate& gate_;
    std::atomic<int> visitors_ = 0;
    std::mutex mutex_;
    Tickets<std::monostate> tickets_;
};

}  // namespace screenhost::screens
