#pragma once

#include "screens/commands/command_tracker.hpp"
#include "screens/live/views.hpp"
#include "screens/pool/pool.hpp"

namespace screenhost::screens {

struct Counts {
    std::map<State, int> screens;
    /// Running screens of which a part does not answer.
    int unhealthy = 0;
    int holds = 0;
    int views = 0;
    int commands = 0;
    /// Calls that have their screen's turn at the keyboard and mouse, or wait for it.
    int input_calls = 0;
    Pool::Counts pool;
    machine::HostStatus host;
};

/// How the server is doing, for load balancers and monitoring.
class ServerHealth {
public:
    ServerHealth(const Context& context, Registry& registry, const Gate& gate, const Views& views,
                 CommandTracker& commands, const Pool& pool)
        : context_(context),
          registry_(registry),
          gate_(gate),
          views_(views),
          commands_(commands),
          pool_(pool) {}

    /// Throws SCREEN_UNAVAILABLE unless the server could start a screen, given room. Anyone can ask, so
    /// the message has no detail, and an answer is good for a second.
    void require_ready();
    Counts counts(const Pass& pass) const;

private:
    /// Returns null if the server is ready.
    const char* find_problem() const;

    const Context& context_;
    Registry& registry_;
    const Gate& gate_;
    const Views& views_;
    CommandTracker& commands_;
    const Pool& pool_;
    std::timed_mutex checking_;
    std::optional<Time> checked_at_;
    const char* problem_ = nullptr;
};

}  // namespace screenhost::screens
