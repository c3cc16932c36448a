#pragma once

#include "guest/wire/frame.hpp"

// These requests give a cloned guest its own hostname, machine id, clock time, random seed and network
// address. They are safe to repeat.
namespace screenhost::wire {

struct TakeIdentity {
    static constexpr Tag tag = 3;
    /// The reply is empty on success. Otherwise it says what could not be set, such as the hostname.
    using Reply = std::string;

    /// If the guest already has this machine id, its hostname is left alone, as the user may have changed it.
    std::string machine_id;
    std::string hostname;
    /// The guest mixes these bytes into its random pool.
    std::string seed;
    /// The current time, in milliseconds since the Unix epoch.
    std::int64_t time_ms = 0;
};

/// Waits briefly for the network card to get the IP address `address`, and replies whether it has.
struct TakeAddress {
    static constexpr Tag tag = 4;
    using Reply = bool;

    /// The MAC and IP addresses as text, such as "52:54:00:12:34:56" and "10.0.0.2".
    std::string mac;
    std::string address;
    /// If set, and the card's MAC or IP address differs from the above, the card is first restarted with
    /// `mac` so that it requests a new DHCP lease.
    bool renew = false;
};

}  // namespace screenhost::wire
