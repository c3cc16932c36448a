#include "screens/streams/connections.hpp"

#include <fmt/format.h>

#include "guest/wire/browser.hpp"
#include "screens/live/control.hpp"
#include "screens/streams/devtools_input.hpp"

namespace screenhost::screens {
namespace {

/// Makes earlier screenshots stale, for input that reaches the browser without a turn in the screen's line.
void count_browser_input(const Context& context, const Pass& pass) {
    Screen& screen = pass.screen();
    const bool is_person = pass.caller().is_person();
    if (is_person && has_control(screen.row(), pass.caller().actor)) {
        return note_person_input(context, screen, pass.caller().actor);
    }
    screen.update(Saving::Eventually, [&](Status& status) {
        // A batch may have stored the number of an input that it has yet to count.
        status.row.input_seq = std::max(status.row.input_seq + 1, ++screen.inputs_done);
        status.row.last_action_at = is_person ? status.row.last_action_at : context.clock.now();
    });
}

class DevToolsObserver final : public GuestStream::Observer {
public:
    explicit DevToolsObserver(const Context& context) : context_(context) {}

    void sent(const Pass& pass, std::string_view bytes) override {
        if (input_.in_commands(bytes)) {
            count_browser_input(context_, pass);
        }
    }

    void received(const Pass& pass, std::string_view bytes) override {
        if (input_.in_answers(bytes)) {
            count_browser_input(context_, pass);
        }
    }

private:
    const Context& context_;
    DevToolsInput input_;
};

/// For a tunnel or a port to the debugging port. Its bytes may be compressed, so every request counts as
/// input.
class DebuggingPortObserver final : public GuestStream::Observer {
public:
    explicit DebuggingPortObserver(const Context& context) : context_(context) {}

    void sent(const Pass& pass, std::string_view /*bytes*/) override {
        awaits_answer_ = true;
        count_browser_input(context_, pass);
    }

    void received(const Pass& pass, std::string_view /*bytes*/) override {
        if (std::exchange(awaits_answer_, false)) {
            count_browser_input(context_, pass);
        }
    }

private:
    const Context& context_;
    bool awaits_answer_ = false;
};

/// Counts a connection against the screen's limit, and keeps its seat, until the result is destroyed.
std::shared_ptr<void> take_place(const ScreenPtr& screen, Gate::Seat seat) {
    const int taken = ++screen->connections;
    std::shared_ptr<void> place(nullptr,
                                [screen, seat = std::move(seat)](void* /*none*/) { --screen->connections; });
    if (taken > Connections::max_open) {
        throw Error(Code::RateLimited, fmt::format("This screen has {} connections to its ports. Close some.",
                                                   Connections::max_open))
            .retry_after(1s);
    }
    return place;
}

}  // namespace

std::unique_ptr<GuestStream> Connections::connect(Pass pass, std::uint16_t port, Gate::Seat seat,
                                                  std::stop_token port_closed) {
    std::shared_ptr<void> place = take_place(pass.screen_ptr(), std::move(seat));
    std::unique_ptr<machine::Channel> channel;
    try {
        if (port == wire::devtools_port) {
            // A port that a person has opened acts for them, though it has no session.
            if (pass.caller().actor.type != store::ActorType::Person) {
                require_look(pass);
            }
            keep_paste_from_keys(pass);
        }
        channel = pass.machine().connect(port, pass.budget());
    } catch (const Error&) {
        pass.check();
        throw;
    }
    pass.check();
    return std::make_unique<GuestStream>(std::move(pass), std::move(channel), std::move(place),
                                         std::move(port_closed));
}

Gate::Seat Connections::take_visitors_seat() {
    Gate::Seat among_keys = gate_.take_seat();
    const int taken = ++visitors_;
    Gate::Seat seat(this, [among_keys](Connections* connections) { --connections->visitors_; });
    if (taken > max_visitors) {
        throw Error(
            Code::RateLimited,
            fmt::format("This server has {} connections to ports. Wait for one to end.", max_visitors))
            .retry_after(1s);
    }
    return seat;
}

std::unique_ptr<GuestStream> Connections::to_port(const Caller& caller, const std::string& screen_id,
                                                  std::uint16_t port, std::stop_token port_closed) {
    const bool is_visitor = port_closed.stop_possible();
    // A tunnel has the seat of the call that opened it.
    Gate::Seat seat = is_visitor ? take_visitors_seat() : nullptr;
    Pass pass = gate_.admit_stream(caller, {Permission::Network, Target::Desktop}, screen_id);
    // A port's visitor has no key to look with.
    if (!is_visitor) {
        require_look(pass);
    }
    std::unique_ptr<GuestStream> stream =
        connect(std::move(pass), port, std::move(seat), std::move(port_closed));
    if (port == wire::devtools_port) {
        stream->observe(std::make_unique<DebuggingPortObserver>(context_));
    }
    return stream;
}

DevToolsTicket Connections::issue_ticket(const Pass& pass) {
    const Time now = context_.clock.now();
    const Time expires_at = now + ticket_life;
    const std::scoped_lock lock(mutex_);
    return {tickets_.issue(pass.screen().id(), "bt", {pass.caller(), expires_at}, now), expires_at};
}

std::unique_ptr<GuestStream> Connections::to_devtools(const std::string& screen_id,
                                                      const std::string& ticket) {
    std::unique_lock lock(mutex_);
    const Tickets<std::monostate>::Ticket known = tickets_.find(screen_id, ticket);
    lock.unlock();
    if (known.expires_at <= context_.clock.now()) {
        throw unauthenticated("expired", "This DevTools URL is over 10 minutes old. Ask for a new one.");
    }
    confirm_maker(credentials_, known.maker);
    Gate::Seat seat = gate_.count(known.maker);
    try {
        return connect(gate_.admit_stream(known.maker, {Permission::Control, Target::Input}, screen_id),
                       wire::devtools_port, std::move(seat), {});
    } catch (const Error& error) {
        throw error.code() == Code::PortUnreachable
            ? error.saying("The browser is no longer running. Ask for a new DevTools URL, which starts it.")
            : error;
    }
}

void Connections::watch_devtools(GuestStream& stream) const {
    stream.observe(std::make_unique<DevToolsObserver>(context_));
}

void Connections::prune() {
    const std::scoped_lock lock(mutex_);
    tickets_.prune(context_.clock.now());
}

}  // namespace screenhost::screens
