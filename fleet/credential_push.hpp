#pragma once

#include "fleet/roster.hpp"
#include "fleet/sharing.hpp"

namespace screenhost::fleet {

/// Takes this host's changes of keys, people and secrets straight to the others, so that a revocation or a
/// sign-in also reaches a host that has no etcd to hear it from.
class CredentialPush {
public:
    CredentialPush(Wires& wires, Sharing& sharing, std::int64_t from, std::stop_token stop)
        : wires_(wires), sharing_(sharing), from_(from), stop_(std::move(stop)) {}

    enum class Whom {
        All,
        /// Not those that failed last time, each of which can take seconds to fail again.
        Answering,
    };
    void deliver(const std::vector<Peer>& peers, Whom whom);
    /// Whether each of them answers that it has the same keys, people and sign-ins as this host.
    bool all_agree(const std::vector<Peer>& peers);

private:
    struct Progress {
        explicit Progress(std::int64_t from) : position(from) {}

        std::atomic<std::int64_t> position;
        std::atomic<bool> failed = false;
    };

    /// Throws unless the host takes it.
    void send(const Peer& peer, const std::string& sealed);
    void deliver_to(const Peer& peer, Progress& progress);

    Wires& wires_;
    Sharing& sharing_;
    const std::int64_t from_;
    const std::stop_token stop_;
    std::mutex mutex_;
    std::map<std::string, Progress> progress_;
};

}  // namespace screenhost::fleet
