#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <thread>

namespace screenhost::hypervisor {

/// What has happened on the host, beside the states that can be read from libvirt at any time.
struct News {
    /// Names of domains.
    std::set<std::string> rebooted;
    /// libvirt was out of reach for a while, so reboots may have gone unseen.
    bool gap = false;
};

/// Calls a handler, on a thread of its own, whenever a domain may have changed state: on libvirt's
/// events, and each time that its connection is made again.
class Watcher {
public:
    /// Returns false, or throws, to be called again in a second. It removes the news that it has dealt
    /// with, and is given the rest again.
    using Handler = std::function<bool(News& news)>;

    /// No event is missed once this returns.
    explicit Watcher(Handler handler);
    ~Watcher();

private:
    struct Inbox;
    class Subscription;

    void run(const std::stop_token& stop);
    bool deliver(News& news);

    Handler handler_;
    std::shared_ptr<Inbox> inbox_;
    std::unique_ptr<Subscription> subscription_;
    std::jthread thread_;
};

}  // namespace screenhost::hypervisor
