#pragma once

#include <thread>

#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// An operation that is to begin.
struct Order {
    Order(const Pass& pass, OperationKind kind, std::optional<std::string> save_id = {})
        : kind(kind),
          actor(pass.caller().actor),
          request_id(pass.request_id()),
          save_id(std::move(save_id)) {}
    /// One of the server's own.
    explicit Order(OperationKind kind);

    OperationKind kind;
    Actor actor;
    std::string request_id;
    std::optional<std::string> save_id;
    std::optional<bool> from_memory;
    std::optional<std::string> notice;
    /// For a stop that does not wait for the guest, nor for an operation that does.
    bool by_force = false;
};

/// Decides which operation may begin on a screen, and keeps a Task at work on it.
class Lifecycle {
public:
    /// Given the screen, returns the state in which the operation begins; nothing if it is done already.
    using Plan = std::function<std::optional<State>(ScreenRow&)>;

    /// Adopts the VMs that are running, and resumes the operations that were under way. After a reboot of
    /// the host, it boots the screens that were running.
    Lifecycle(const OperationServices& services, Pool& pool);
    /// Leaves VMs running and operations unfinished, for the next server process.
    ~Lifecycle();

    Operation begin(const ScreenPtr& screen, const Order& order, const Plan& plan);

    Operation start(const Pass& pass);
    Operation stop(const Pass& pass);
    /// Cuts the power at once. On a screen that is being deleted, it returns that operation.
    Operation stop_by_force(const Pass& pass);
    Operation restart(const Pass& pass);
    Operation pause(const Pass& pass);
    /// With the admission's lock held.
    Operation reset(const Pass& pass, const std::optional<std::string>& snapshot_id);
    /// `record` is called once nothing else can refuse it.
    Operation save(const Pass& pass, OperationKind kind, const std::string& save_id,
                   const std::function<void(const ScreenRow&)>& record);
    Operation convert(const Pass& pass, store::Kind kind);
    /// The one operation that does not wait for another, but ends it, unless that is a save.
    Operation remove(const Pass& pass);
    /// Makes a deleted screen, whose disk is still kept, a stopped one, or a paused one if it was.
    Operation restore(const Pass& pass);
    /// Erases a deleted screen's disk and snapshots.
    Operation purge(const Pass& pass);

    /// Deletes a screen whose time is up, and lets go of a deleted one.
    void tick(const ScreenPtr& screen);
    /// The same as purge(), if the disk has been kept long enough.
    void purge_if_due(const ScreenRow& deleted);

private:
    Operation power_up(const Pass& pass, const Order& order, std::optional<State> if_up);

    /// With the admission's lock held.
    void erase(Screen& deleted);

    void adopt(const ScreenPtr& screen, bool powered, bool host_rebooted);
    void on_guest_event(const std::string& id, machine::GuestEvent event);
    /// With `mutex_` held.
    void launch(const ScreenPtr& screen);

    const OperationServices& services_;
    const Context& context_;
    Registry& registry_;
    History& history_;
    Pool& pool_;
    std::mutex mutex_;
    std::map<std::string, std::jthread> workers_;
};

}  // namespace screenhost::screens
