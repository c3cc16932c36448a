#pragma once

#include "fleet/credential_sync.hpp"
#include "fleet/roster.hpp"

namespace screenhost::fleet {

/// Sends this host's changes of API keys, people and secrets straight to the other hosts, so that a
/// revocation or a sign-in also reaches a host that cannot reach etcd.
class CredentialPush {
public:
    /// `from` is a position in this host's sequence of changes. Only later changes are sent.
    CredentialPush(ConnectionPool& connections, CredentialSync& sync, std::int64_t from, std::stop_token stop)
        : connections_(connections), sync_(sync), from_(from), stop_(std::move(stop)) {}

    /// `Answering` skips the hosts that failed last time, since each can take seconds to fail again.
    enum class Whom { All, Answering };
    void deliver(const std::vector<Peer>& peers, Whom whom);
    /// Returns true if every peer answers that it has the same API keys, people and sign-ins as this host.
    bool all_agree(const std::vector<Peer>& peers);

private:
    struct Progress {
        explicit Progress(std::int64_t from) : position(from) {}

        std::atomic<std::int64_t> position;
        std::atomic<bool> failed = false;
    };

    /// Throws unless the peer accepts the batch.
    void send(const Peer& peer, const std::string& sealed);
    void deliver_to(const Peer& peer, Progress& progress);

    ConnectionPool& connections_;
    CredentialSync& sync_;
    const std::int64_t from_;
    const std::stop_token stop_;
    std::mutex mutex_;
    std::map<std::string, Progress> progress_;
};

}  // namespace screenhost::fleet
