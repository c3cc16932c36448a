#pragma once

#include <thread>

#include "common/crypto.hpp"
#include "fleet/claims.hpp"
#include "fleet/credential_push.hpp"
#include "fleet/pacer.hpp"
#include "fleet/trust.hpp"

namespace screenhost::fleet {

struct Options {
    /// URLs. With none, the host stands alone.
    std::vector<std::string> etcd;
    /// HOST:PORT at which the others reach this host's proxy.
    std::string address;
    /// Has ca.pem, host.pem and fleet.key.
    std::filesystem::path folder = "/etc/screenhost/fleet";
    /// A host that may have been missing revocations for this long takes no keys or sign-ins.
    Seconds cut_off_limit{900};
};

/// Throws INVALID_ARGUMENT, with the cause, unless a member could be made from them.
void check_options(const Options& options);

/// This host's part in a fleet. It joins in the background, and again whenever it has lost touch.
class Member {
public:
    Member(const Options& options, screens::Service& service, Describe describe);
    Member(const Member&) = delete;
    ~Member();

    const std::string name;
    const std::string mark;
    const std::string organization_id;
    Wires wires;
    Roster roster;
    Sharing sharing;

    /// Whether this host is in touch with an etcd that has one.
    bool has_quorum() const { return contact_.has_quorum(); }
    /// Throws SCREEN_UNAVAILABLE if the host has never joined, or the fleet does not take it.
    void require_joined() const;

    /// Afterwards this host knows all that any host had shared before. False if there is no quorum.
    bool catch_up();
    /// Tells the fleet what has changed here, as far as it can be reached.
    void share();

    /// Has the chores that are due done now, after the clock has been moved.
    void tick() { pacer_.tick(); }

    Claims& claims() { return claims_; }

    /// For calls to other hosts. It stops when the server does.
    std::stop_token closing() const { return closing_.get_token(); }
    void close() { closing_.request_stop(); }

private:
    Member(const Options& options, const std::string& key, screens::Service& service, Describe describe);

    /// Does the chore on a thread of its own, and begins it again `interval` after it began.
    void repeat(const std::string& what, Millis interval, std::function<void()> chore);

    void follow();
    void join();
    void load(const Etcd::Contents& contents);
    void refuse_clashes(const Etcd::Contents& contents) const;
    void take(const std::string& key, const std::optional<std::string>& value);
    bool is_own_entry(const std::string& key) const;
    void remember_hosts();
    void drop_orphans();

    void beat();
    void renew_trust();
    Etcd::Change load_record();
    std::vector<Peer> other_hosts() const;
    void tell_hosts(CredentialPush::Whom whom);

    screens::Service& service_;
    const std::string record_;
    /// Tells this server from one on a restored copy of its data.
    const std::string instance_ = service_.context.store.setting(store::setting::instance, random_text(8));
    std::stop_source closing_;
    std::stop_source leaving_;
    Pacer pacer_{service_.context.steady, leaving_.get_token()};
    Trust trust_;
    Etcd etcd_;
    Contact contact_;
    Publisher publisher_;
    Claims claims_{name, etcd_, contact_, publisher_, closing()};
    CredentialPush credential_push_;

    std::atomic<bool> joined_ = service_.context.store.is_in_fleet();
    std::atomic<bool> refused_ = false;
    /// An attempt to follow etcd has failed.
    std::atomic<bool> has_failed_ = false;

    std::mutex measuring_;
    Json measured_;

    std::mutex catching_up_;
    Budget::Steady::time_point caught_up_at_;

    std::vector<std::jthread> threads_;
};

}  // namespace screenhost::fleet
