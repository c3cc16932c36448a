#include "hypervisor/domain/watcher.hpp"

#include <spdlog/spdlog.h>

#include "common/budget.hpp"
#include "common/chores.hpp"
#include "hypervisor/libvirt.hpp"

namespace screenhost::hypervisor {
namespace {

/// Collects events from libvirt's event loop. Callbacks can outlive the subscription, so each co-owns it.
struct Inbox {
    using Share = std::shared_ptr<Inbox>;

    static void post(void* share, const char* rebooted_domain) {
        Inbox& inbox = **static_cast<Share*>(share);
        const std::scoped_lock lock(inbox.mutex);
        if (rebooted_domain != nullptr) {
            inbox.rebooted.insert(rebooted_domain);
        }
        inbox.unread = true;
        inbox.changed.notify_all();
    }
    static void drop(void* share) { delete static_cast<Share*>(share); }

    static int on_lifecycle(virConnect* /*connection*/, virDomain* /*domain*/, int /*event*/, int /*detail*/,
                            void* share) {
        post(share, nullptr);
        return 0;
    }
    static void on_reboot(virConnect* /*connection*/, virDomain* domain, void* share) {
        post(share, virDomainGetName(domain));
    }
    static void on_close(virConnect* /*connection*/, int /*reason*/, void* share) { post(share, nullptr); }

    std::mutex mutex;
    std::condition_variable_any changed;
    bool unread = true;
    std::set<std::string> rebooted;
};

class Subscription {
public:
    explicit Subscription(const Inbox::Share& inbox) {
        virConnectRegisterCloseCallback(connection_.get(), Inbox::on_close, new Inbox::Share(inbox),
                                        Inbox::drop);
        // libvirt takes all callbacks as one generic type, and casts each back before calling it.
        const auto lifecycle = reinterpret_cast<void (*)()>(Inbox::on_lifecycle);
        callbacks_ = {subscribe(VIR_DOMAIN_EVENT_ID_LIFECYCLE, VIR_DOMAIN_EVENT_CALLBACK(lifecycle), inbox),
                      subscribe(VIR_DOMAIN_EVENT_ID_REBOOT, Inbox::on_reboot, inbox)};
    }
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription() {
        for (const int callback : callbacks_) {
            virConnectDomainEventDeregisterAny(connection_.get(), callback);
        }
        virConnectUnregisterCloseCallback(connection_.get(), Inbox::on_close);
    }

    bool alive() const {
        return callbacks_[0] >= 0 && callbacks_[1] >= 0 && virConnectIsAlive(connection_.get()) == 1;
    }

private:
    int subscribe(int event, virConnectDomainEventGenericCallback callback, const Inbox::Share& inbox) {
        return virConnectDomainEventRegisterAny(connection_.get(), nullptr, event, callback,
                                                new Inbox::Share(inbox), Inbox::drop);
    }

    Connection connection_ = connect_libvirt();
    std::array<int, 2> callbacks_{};
};

struct Watcher {
    explicit Watcher(EventHandler handler) : handler(std::move(handler)) {}

    void run(const std::stop_token& stop) {
        PendingEvents events;
        bool done = true;
        std::string last_failure;
        while (true) {
            {
                std::unique_lock lock(inbox->mutex);
                const auto unread = [this] { return inbox->unread; };
                done ? inbox->changed.wait(lock, stop, unread)
                     : Budget(1s, stop).wait(inbox->changed, lock, unread);
                inbox->unread = false;
                events.rebooted.merge(std::exchange(inbox->rebooted, {}));
            }
            if (stop.stop_requested()) {
                return;
            }
            try {
                if (!subscription->alive()) {
                    subscription = std::make_unique<Subscription>(inbox);
                    events.gap = true;
                    spdlog::info("Connected to libvirt again");
                }
                done = subscription->alive() && handler(events);
                last_failure.clear();
            } catch (const std::exception& error) {
                done = false;
                if (std::exchange(last_failure, error.what()) != error.what()) {
                    spdlog::warn("Cannot follow the VMs for now: {}", error.what());
                }
            }
        }
    }

    const EventHandler handler;
    const Inbox::Share inbox = std::make_shared<Inbox>();
    std::unique_ptr<Subscription> subscription = std::make_unique<Subscription>(inbox);
};

}  // namespace

std::jthread watch_domains(EventHandler handler) {
    const auto watcher = std::make_shared<Watcher>(std::move(handler));
    return keep_running("follow the VMs", [watcher](const std::stop_token& stop) { watcher->run(stop); });
}

}  // namespace screenhost::hypervisor
