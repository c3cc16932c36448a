#pragma once

#include "screens/service.hpp"

namespace screenhost::fleet {

/// Limits how long this host goes on taking keys and sign-ins while it could be missing their revocation. A
/// restart does not give it more time.
class Trust {
public:
    Trust(screens::Service& service, Seconds limit);

    /// This host has just learnt that it has missed none.
    void renew();

private:
    screens::Service& service_;
    const Seconds limit_;
    std::atomic<Time> stored_;
};

}  // namespace screenhost::fleet
