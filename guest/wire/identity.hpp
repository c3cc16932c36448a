#pragma once

#include "guest/wire/frame.hpp"

// These requests give a copied guest its own names, time, randomness and address. Repeating a request does no
// harm.
namespace screenhost::wire {

struct TakeIdentity {
    static constexpr Tag tag = 3;
    /// The reply says why the guest's names could not be set, and is empty on success.
    using Reply = std::string;

    /// A guest that already has this id keeps its hostname, which the user may have changed.
    std::string machine_id;
    std::string hostname;
    /// The guest mixes these bytes into its random pool.
    std::string seed;
    /// The time counts from 1970.
    std::int64_t time_ms = 0;
};

/// Waits a moment for the network card to get the address, and replies whether the card has it.
struct TakeAddress {
    static constexpr Tag tag = 4;
    using Reply = bool;

    /// Both are in text form, such as "52:54:00:12:34:56" and "10.0.0.2".
    std::string mac;
    std::string address;
    /// With this set, a card that has another MAC or IP address first takes `mac` and asks its DHCP server
    /// again.
    bool renew = false;
};

}  // namespace screenhost::wire
