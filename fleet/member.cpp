#include "fleet/member.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "common/scope_guard.hpp"

namespace screenhost::fleet {
namespace {

constexpr Millis share_interval{500};
constexpr Millis retry_interval{250};

std::string read_fleet_key(const Options& options) {
    std::string key = boost::trim_copy(read_file(options.folder / "fleet.key"));
    if (key.size() < 32) {
        throw Error(Code::InvalidArgument, "fleet.key must hold at least 32 random characters.");
    }
    return key;
}

}  // namespace

void check_options(const Options& options) {
    std::ranges::for_each(options.etcd, etcd_address);
    if (options.address.empty()) {
        throw Error(Code::InvalidArgument,
                    "A host of a fleet needs --fleet-address, where the others reach it.");
    }
    split_address(options.address);
    const ConnectionPool loads_certificates(options.folder);
    read_fleet_key(options);
}

Member::Member(const Options& options, screens::Service& service, Describe describe)
    : name(service.context.settings.host_name.value()),
      mark(service.context.settings.id_mark),
      connections(options.folder),
      credential_sync(service, read_fleet_key(options)),
      service_(service),
      cut_off_(service, options.cut_off_limit),
      etcd_(connections, options.etcd, leaving_.get_token()),
      publisher_(roster, service.context.steady, std::move(describe)),
      watcher_(service.context, options.address, etcd_, roster, credential_sync, publisher_) {
    publisher_.refresh();
    service.registry.is_named_elsewhere = [this](const std::string& wanted) {
        return roster.is_named_elsewhere(Collection::Screens, wanted, mark);
    };
    repeat("follow the fleet", 2 * retry_interval, [this] { watcher_.run(); });
    repeat("stay in the fleet", retry_interval, [this] { send_heartbeat(); });
    repeat("tell the fleet", share_interval, [this] { share(); });
    repeat("tell the hosts", share_interval,
           [this] { push_.deliver(other_hosts(), CredentialPush::Whom::All); });
    repeat("compare keys with the hosts", Heartbeat::interval, [this] { compare_credentials(); });
    // Without this wait, the server's first calls would be refused for lack of a quorum.
    watcher_.changed.wait(Budget(3s), [this] { return has_quorum() || watcher_.has_ever_failed(); });
}

Member::~Member() {
    const bool in_touch = has_quorum();
    // Signal the threads before aborting their etcd calls, so that they do not log the aborts as failures.
    for (std::jthread& thread : threads_) {
        thread.request_stop();
    }
    leaving_.request_stop();
    threads_.clear();
    service_.registry.is_named_elsewhere = nullptr;
    if (in_touch) {
        best_effort("tell the fleet that this host stops", [this] { etcd_.revoke(heartbeat_.lease()); });
    }
}

void Member::repeat(const std::string& what, Millis interval, std::function<void()> chore) {
    threads_.push_back(keep_doing(what, 0ms, [this, interval, chore = std::move(chore)] {
        const ScopeGuard rest([this, due = clock_.now() + interval] { rest_until(due); });
        chore();
    }));
}

// Waits until `due` by the test clock or by real time, whichever is first: etcd's leases expire in real time.
void Member::rest_until(Time due) {
    clock_moved_.wait(Budget(due - clock_.now(), leaving_.get_token()), [&] { return clock_.now() >= due; });
}

// Waits the full interval only after a successful heartbeat. A failed one is retried sooner.
void Member::send_heartbeat() {
    const Time next = clock_.now() + Heartbeat::interval;
    if (heartbeat_.send(Budget(Heartbeat::interval, leaving_.get_token()))) {
        rest_until(next);
    }
}

// Without etcd, this host knows that it missed no revocation only if all others have the same credentials.
void Member::compare_credentials() {
    if (watcher_.has_joined() && !has_quorum() && push_.all_agree(other_hosts())) {
        cut_off_.restart();
    }
}

std::vector<Peer> Member::other_hosts() const {
    std::vector<Peer> others = watcher_.has_joined() ? roster.hosts() : std::vector<Peer>();
    std::erase_if(others, [&](const Peer& peer) { return peer.name == name; });
    return others;
}

void Member::require_joined() const {
    if (watcher_.is_refused() || !watcher_.has_joined()) {
        throw unavailable("This host has not joined its fleet. Its log says why.");
    }
}

bool Member::catch_up() try {
    const auto asked_at = Budget::Steady::now();
    // Calls that wait for this lock share one request to etcd.
    const std::scoped_lock lock(catching_up_);
    if (const auto now = Budget::Steady::now(); caught_up_at_ < asked_at) {
        if (!has_quorum() || !watcher_.await(etcd_.revision(), closing())) {
            return false;
        }
        caught_up_at_ = now;
    }
    return true;
} catch (const Error&) {
    heartbeat_.note_failure();
    return false;
}

void Member::share() {
    const bool has_unpublished = publisher_.refresh();
    try {
        if (has_quorum()) {
            credential_sync.send(etcd_);
            if (has_unpublished) {
                publisher_.send(etcd_, heartbeat_.update_load());
            }
            return;
        }
    } catch (const Error& error) {
        spdlog::warn("Cannot tell the fleet: {}", error.what());
        heartbeat_.note_failure();
    }
    push_.deliver(other_hosts(), CredentialPush::Whom::Answering);
}

}  // namespace screenhost::fleet
