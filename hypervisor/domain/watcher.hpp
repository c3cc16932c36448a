#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <thread>

namespace screenhost::hypervisor {

/// The events that leave no trace in a domain's state, and so cannot be read from libvirt later.
struct PendingEvents {
    /// The names of the domains that have rebooted.
    std::set<std::string> rebooted;
    /// libvirt was out of reach for a while, so reboots may have gone unseen.
    bool gap = false;
};

/// Calls a handler, on a thread of its own, whenever a domain may have changed state: at each of libvirt's
/// events, and after each reconnection to libvirt.
class Watcher {
public:
    /// The handler returns false, or throws, to be called again in a second. It clears the events that it has
    /// dealt with, and gets the others again.
    using Handler = std::function<bool(PendingEvents& events)>;

    /// No event is missed once the constructor has returned.
    explicit Watcher(Handler handler);
    ~Watcher();

private:
    struct Inbox;
    class Subscription;

    void run(const std::stop_token& stop);
    bool deliver(PendingEvents& events);

    Handler handler_;
    std::shared_ptr<Inbox> inbox_;
    std::unique_ptr<Subscription> subscription_;
    std::jthread thread_;
};

}  // namespace screenhost::hypervisor
