#pragma once

#include <thread>

#include "fleet/claims.hpp"
#include "fleet/credential_push.hpp"

namespace screenhost::fleet {

struct Options {
    /// The URLs of etcd's members. Empty if the host is not in a fleet.
    std::vector<std::string> etcd;
    /// The other hosts reach this host's proxy at this HOST:PORT.
    std::string address;
    /// The folder holds ca.pem, host.pem and fleet.key.
    std::filesystem::path folder = "/etc/screenhost/fleet";
    /// How long a host that is cut off, and so may miss revocations, still accepts API keys and sign-ins.
    Seconds cut_off_limit{900};
};

/// Throws INVALID_ARGUMENT, with the cause, unless a Member could be made from the options.
void check_options(const Options& options);

/// This host's part in a fleet. A Member owns the classes that do the work, and the threads that drive them.
/// The host joins in the background, and again whenever it has lost touch.
class Member {
public:
    Member(const Options& options, screens::Service& service, Describe describe);
    Member(const Member&) = delete;
    ~Member();

    const std::string name;
    const std::string mark;
    ConnectionPool connections;
    Roster roster;
    CredentialSync credential_sync;
    const std::string organization_id = credential_sync.fleet_id();

    /// Returns true while this host is in touch with an etcd member that has a quorum.
    bool has_quorum() const { return heartbeat_.has_quorum(); }
    /// Throws SCREEN_UNAVAILABLE if the host has never joined, or if the fleet refuses it.
    void require_joined() const;

    /// Waits until this host has applied all that is in etcd now. Returns false if there is no quorum.
    bool catch_up();
    /// Sends this host's changes to etcd. If etcd has no quorum or does not answer, sends the changed
    /// credentials directly to the other hosts.
    void share();

    /// Tests call this after advancing the clock, to wake the periodic tasks that are now due.
    void tick() { clock_moved_.notify(); }

    Claims& claims() { return claims_; }

    /// Calls to other hosts stop on this token, which close() triggers when the server stops.
    std::stop_token closing() const { return closing_.get_token(); }
    void close() { closing_.request_stop(); }

private:
    /// Runs the chore on a thread of its own, and starts it again `interval` after each start.
    void repeat(const std::string& what, Millis interval, std::function<void()> chore);
    void rest_until(Time due);
    void send_heartbeat();
    void compare_credentials();
    std::vector<Peer> other_hosts() const;

    screens::Service& service_;
    const Clock& clock_ = service_.context.steady;
    screens::Notifier clock_moved_;
    std::stop_source closing_;
    std::stop_source leaving_;
    CutOffTimer cut_off_;
    Etcd etcd_;
    Publisher publisher_;
    Watcher watcher_;
    Heartbeat heartbeat_{service_, etcd_, roster, watcher_, cut_off_};
    Claims claims_{name, etcd_, watcher_, heartbeat_, publisher_, closing()};
    CredentialPush push_{connections, credential_sync, service_.context.store.versions.shared_until(),
                         leaving_.get_token()};

    std::mutex catching_up_;
    Budget::Steady::time_point caught_up_at_;

    std::vector<std::jthread> threads_;
};

}  // namespace screenhost::fleet
