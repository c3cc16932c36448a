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
    /// Whether the connection to libvirt was lost for a while, so that reboots may have been missed.
    bool gap = false;
};

/// Must clear the events that it has handled; the rest are passed again at the next call. If it returns false
/// or throws, it is called again after a second.
using EventHandler = std::function<bool(PendingEvents& events)>;

/// Starts a thread that calls the handler whenever a domain may have changed state: at each of libvirt's
/// events, and after each reconnection to libvirt. No event is missed once this function has returned.
std::jthread watch_domains(EventHandler handler);

}  // namespace screenhost::hypervisor
