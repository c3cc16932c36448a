#include "fleet/credential_push.hpp"

#include <thread>

#include <spdlog/spdlog.h>

namespace screenhost::fleet {

void CredentialPush::deliver(const std::vector<Peer>& peers, Whom whom) {
    std::vector<std::jthread> calls;
    const std::scoped_lock lock(mutex_);
    for (const Peer& peer : peers) {
        Progress& progress = progress_.try_emplace(peer.name, from_).first->second;
        if ((whom == Whom::All || !progress.failed) && sync_.has_batch_after(progress.position)) {
            calls.emplace_back([this, &peer, &progress] { deliver_to(peer, progress); });
        }
    }
}

bool CredentialPush::all_agree(const std::vector<Peer>& peers) try {
    const std::string question = sync_.comparison_batch();
    for (const Peer& peer : peers) {
        send(peer, question);
    }
    return true;
} catch (const Error& error) {
    spdlog::debug("Not all hosts agree on the keys and people: {}", error.what());
    return false;
}

void CredentialPush::send(const Peer& peer, const std::string& sealed) {
    const Budget budget(2s, stop_);
    const std::string body = Json::object({{"sealed", sealed}}).dump();
    const std::shared_ptr<HttpConnection> connection = connections_.take(peer.address, budget);
    const int status = connection->request("POST", "/v1/fleet/changes", {}, body, budget).status;
    connection->read_body(budget);
    if (status != 204) {
        throw unavailable(fmt::format("it says {}", status));
    }
}

void CredentialPush::deliver_to(const Peer& peer, Progress& progress) try {
    while (const std::optional<CredentialSync::Batch> batch = sync_.batch_after(progress.position)) {
        send(peer, batch->sealed);
        progress.position = batch->position;
        progress.failed = false;
    }
} catch (const std::exception& error) {
    progress.failed = true;
    spdlog::debug("Cannot tell {}: {}", peer.name, error.what());
}

}  // namespace screenhost::fleet
