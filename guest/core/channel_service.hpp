#pragma once

#include <memory>

#include "guest/core/channel.hpp"
#include "guest/core/task.hpp"

namespace screenhost::guest {

/// Keeps the open channels, each with a thread for its work, and gives them what the host sends.
class ChannelService {
public:
    explicit ChannelService(Server& server);

    /// Registers a request that opens a channel. `work(request, channel)` calls Channel::accept(), or throws.
    template <typename Request, typename Work>
    void serve(const Work& work) {
        server_.handle_later<Request>([this, work](const Request& request, const Responder& responder) {
            open(request.channel, responder, [work, request](Channel& channel) { work(request, channel); });
        });
    }

private:
    struct Running {
        Running(wire::ChannelId id, const Responder& opener, std::mutex& sending)
            : channel(id, opener, sending) {}

        Channel channel;
        Task task;
    };

    void open(wire::ChannelId id, const Responder& opener, std::function<void(Channel&)> work);
    void close(wire::ChannelId id, bool reset, const std::optional<Responder>& closer);
    /// Registers `handler(message, channel)` for a message of the host's about an open channel.
    template <typename Message, typename Handler>
    void on(Handler handler);

    Server& server_;
    std::mutex sending_;
    // Only the server's thread uses these two.
    std::map<wire::ChannelId, std::unique_ptr<Running>> open_;
    /// Closed channels, kept until their work has ended. It may still be blocked in a system call.
    std::vector<std::unique_ptr<Running>> closed_;
};

}  // namespace screenhost::guest
