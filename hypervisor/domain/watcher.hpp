#pragma once

#include <functional>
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

/// The handler returns false, or throws, to be called again in a second. It clears the events that it has
/// dealt with, and gets the others again.
using EventHandler = std::function<bool(PendingEvents& events)>;

/// Starts a thread that calls the handler whenever a domain may have changed state: at each of libvirt's
/// events, and after each reconnection to libvirt. No event is missed once this function has returned.
std::jthread watch_domains(EventHandler handler);

}  // namespace screenhost::hypervisor
