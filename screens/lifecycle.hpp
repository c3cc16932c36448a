#pragma once

#include <thread>

#include "screens/power_task.hpp"

namespace screenhost::screens {

struct NewScreen {
    /// Made up if empty.
    std::string name;
    store::Kind kind = store::Kind::Persistent;
    store::Color color = store::Color::Green;
    store::Labels labels;
    bool history_detail = true;
    std::optional<Seconds> ends_in;
    std::optional<std::string> image;
    Resources resources;
    Size desktop = Shape().desktop;
    std::optional<Egress> egress;
    std::vector<std::string> allowed;
};

/// Decides which operation may begin on a screen, and keeps a PowerTask at work on it.
class Lifecycle {
public:
    /// Adopts the VMs that are running, and resumes the operations that were under way. After a reboot of
    /// the host, it boots the screens that were running.
    Lifecycle(const Context& context, Registry& registry, CommandBook& commands, History& history);
    /// Leaves VMs running and operations unfinished, for the next server process.
    ~Lifecycle();

    Operation create(const Pass& pass, const NewScreen& request);
    Operation start(const Pass& pass);
    Operation stop(const Pass& pass);
    Operation restart(const Pass& pass);
    Operation convert(const Pass& pass, store::Kind kind);
    /// The one operation that does not wait for another, but ends it.
    Operation remove(const Pass& pass);
    /// Makes a deleted screen, whose disk is still kept, a stopped one.
    Operation restore(const Pass& pass);

    /// Deletes a screen whose time is up, and lets go of a deleted one.
    void tick(const ScreenPtr& screen);
    /// Removes a deleted screen's disk, if it has been kept long enough.
    void purge(const ScreenRow& deleted);

private:
    /// Given the screen, returns the state in which the operation begins; nothing if it is done already.
    using Plan = std::function<std::optional<State>(ScreenRow&)>;

    Operation begin(const ScreenPtr& screen, OperationKind kind, const Actor& actor,
                    const std::string& request_id, const Plan& plan);
    Operation power_up(const Pass& pass, OperationKind kind, std::optional<State> if_up);

    Shape check_shape(const NewScreen& request) const;
    void check_quota() const;
    void admit(const Resources& wanted);
    void adopt(const ScreenPtr& screen, bool powered, bool host_rebooted);
    void on_guest_event(const std::string& id, machine::GuestEvent event);
    /// With `mutex_` held.
    void launch(const ScreenPtr& screen);

    const Context& context_;
    Registry& registry_;
    CommandBook& commands_;
    History& history_;
    /// Held from the check for room until the screen's state counts against it, and while a deleted
    /// screen's disk is restored or removed.
    std::mutex admission_;
    std::mutex mutex_;
    std::map<std::string, std::jthread> workers_;
};

}  // namespace screenhost::screens
