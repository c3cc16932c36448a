#pragma once

#include "common/crypto.hpp"
#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// A request for an operation.
struct Order {
    Order(const Pass& pass, OperationKind kind, std::optional<std::string> save_id = {})
        : kind(kind),
          actor(pass.caller().actor),
          request_id(pass.request_id()),
          save_id(std::move(save_id)) {}
    /// For an operation that the server starts by itself, with no caller.
    explicit Order(OperationKind kind) : kind(kind), request_id(new_id("req")) {}

    Operation operation_for(const std::string& screen_id, Time now) const {
        return {.id = new_id("op", mark_of(screen_id)),
                .screen_id = screen_id,
                .kind = kind,
                .save_id = save_id,
                .actor = actor,
                .request_id = request_id,
                .created_at = now,
                .updated_at = now};
    }

    OperationKind kind;
    Actor actor;
    std::string request_id;
    std::optional<std::string> save_id;
    /// A forced stop waits neither for the guest nor for an operation that is waiting for the guest.
    bool by_force = false;
};

/// Decides which operation may begin on a screen, and runs a Task for it. Each operation's method is defined
/// in a file named after the operation, along with the work that its Task does.
class Lifecycle {
public:
    /// A plan changes the status as the operation begins, and returns the first step. A plan returns no step
    /// if the operation is complete already, and throws to refuse.
    using Plan = std::function<std::optional<Step>(Status&)>;

    /// Adopts the VMs that are running, and resumes the operations that were under way. After a reboot of
    /// the host, the screens that were running boot again.
    explicit Lifecycle(const OperationServices& services);
    /// Leaves VMs running and operations unfinished, for the next server process.
    ~Lifecycle();

    Operation begin(const ScreenPtr& screen, const Order& order, const Plan& plan);
    /// Begins an operation that boots the screen, if the host has room. Sets Starting or Restarting.
    Operation power_up(const Pass& pass, const Order& order, const Plan& plan);

    Operation start(const Pass& pass);
    Operation stop(const Pass& pass);
    /// Cuts the power at once. On a screen that is being deleted, this returns the delete operation.
    Operation stop_by_force(const Pass& pass);
    Operation restart(const Pass& pass);
    Operation pause(const Pass& pass);
    /// Begins a snapshot, a template or a fork's copy. `record` is called after all checks have passed.
    Operation save(const Pass& pass, OperationKind kind, const std::string& save_id,
                   const std::function<void(const ScreenRow&)>& record);
    Operation convert(const Pass& pass, store::Kind kind);
    /// Deletes the screen. This cancels the operation under way, but is refused during a save.
    Operation remove(const Pass& pass);
    /// Brings back a deleted screen whose disk is kept: paused if it has saved memory, and else stopped.
    Operation restore(const Pass& pass);
    /// Erases a deleted screen's disk and snapshots.
    Operation purge(const Pass& pass);

    /// Deletes a screen whose time is up, and takes a deleted screen out of the registry.
    void tick(const ScreenPtr& screen);
    /// Purges a deleted screen, if its disk has been kept long enough.
    void purge_if_due(const std::string& screen_id);

private:
    void delete_if_due(const ScreenPtr& screen);
    void on_guest_event(const std::string& id, machine::GuestEvent event);
    // The caller of adopt() and launch() must hold `mutex_`.
    void adopt(const ScreenPtr& screen, bool powered, bool host_rebooted);
    void launch(const ScreenPtr& screen);

    const OperationServices& services_;
    const Context& context_ = services_.context;
    Registry& registry_ = services_.registry;
    /// Makes a change of status and the launch of its task atomic. No slow work runs under this lock.
    std::mutex mutex_;
    std::map<std::string, std::jthread> workers_;
};

/// Throws if saving the screen's memory would capture what a person is doing, or has pasted.
void require_nothing_private(const ScreenRow& row);

}  // namespace screenhost::screens
