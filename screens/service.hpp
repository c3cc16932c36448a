#pragma once

#include <future>

#include "screens/camera.hpp"
#include "screens/directory.hpp"
#include "screens/idempotency.hpp"
#include "screens/lifecycle.hpp"

namespace screenhost::screens {

/// All the rules of one server, for its interfaces to call.
class Service {
public:
    explicit Service(Context given);

    const Context context;
    const std::string organization_id;
    Credentials credentials{context.store, context.clock};
    Registry registry{context};
    Gate gate{context, registry};
    History history{context};
    Idempotency idempotency{context};
    Directory directory{context, registry};
    Camera camera{context, history};
    CommandBook commands{context};
    Lifecycle lifecycle{context, registry, commands, history};

    /// Fires the timers that are due. To be called a few times a second.
    void tick();
    /// Drops what has been kept long enough. To be called every few seconds, and not where tick() is.
    void sweep();

private:
    void release_held_input(const ScreenPtr& screen);

    /// Each has a thread, so that a hung guest delays no other screen's timers.
    std::vector<std::future<void>> releases_;
};

/// Calls a service's tick() and sweep() for as long as it lives.
class Housekeeper {
public:
    explicit Housekeeper(Service& service);

private:
    std::jthread ticker_;
    std::jthread sweeper_;
};

}  // namespace screenhost::screens
