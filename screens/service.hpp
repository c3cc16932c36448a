#pragma once

#include "common/chores.hpp"
#include "screens/access/idempotency.hpp"
#include "screens/access/sign_in.hpp"
#include "screens/actions/actions.hpp"
#include "screens/directory.hpp"
#include "screens/live/control.hpp"
#include "screens/operations/create_and_fork.hpp"
#include "screens/operations/snapshots_and_templates.hpp"
#include "screens/server_health.hpp"
#include "screens/streams/ports.hpp"

namespace screenhost::screens {

/// Owns all the business logic of one server. REST, MCP and the other interfaces call its members.
class Service {
public:
    explicit Service(Context given);

    const Context context;
    const std::string organization_id;
    Credentials credentials{context.store, context.clock, context.steady};
    CredentialWatch credential_watch{credentials};
    SignIn sign_in{context};
    Registry registry{context};
    Gate gate{context, registry, credential_watch};
    Secrets secrets{context.store, context.clock, context.settings.secrets_key};
    History history{context, secrets};
    Idempotency idempotency{context};
    Views views{context, credentials, gate};
    Connections connections{context, credentials, gate};
    Ports ports{context, credentials, connections};
    Directory directory{context, registry, views};
    Screenshots screenshots{context, history};
    DesktopReader desktop_reader{screenshots, secrets};
    const ActionServices action_services{context, screenshots, desktop_reader, secrets};
    CommandTracker commands{context, history, secrets};
    Pool pool{context, registry};
    Admission admission{context, registry, pool};
    Pins pins;
    const OperationServices operation_services{context, registry, commands, admission, pins, pool, secrets};
    Lifecycle lifecycle{operation_services};
    Creator creator{operation_services, lifecycle};
    Saves saves{operation_services, lifecycle};
    Control control{context};
    ServerHealth health{context, registry, gate, views, commands, pool};

    /// Stops the calls and views of ended API keys and sessions, and releases keyboard keys that they hold.
    /// tick() calls this too, but code that has just ended a credential should call it at once.
    void cut_off_ended_credentials();
    /// Fires the timers that are due. Call this a few times a second.
    void tick();
    /// Removes expired records and files. Call this every few seconds, on a different thread from tick().
    void sweep();

private:
    void flush_for_backup();

    /// The latest change of a credential that tick() has acted on.
    std::int64_t enforced_change_ = 0;
};

/// Calls a service's tick() and sweep() periodically, on two threads, until it is destroyed.
class Housekeeper {
public:
    explicit Housekeeper(Service& service)
        : ticker_(keep_doing("run the timers", 250ms, [&service] { service.tick(); })),
          sweeper_(keep_doing("sweep", 5s, [&service] { service.sweep(); })) {}

private:
    std::jthread ticker_;
    std::jthread sweeper_;
};

}  // namespace screenhost::screens
