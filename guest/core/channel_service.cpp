#include "guest/core/channel_service.hpp"

namespace screenhost::guest {

template <typename Message, typename Handler>
void ChannelService::on(Handler handler) {
    server_.handle<Message>([this, handler](const Message& message) {
        if (const auto found = open_.find(message.channel); found != open_.end()) {
            handler(message, found->second->channel);
        }
        return wire::Done{};
    });
}

ChannelService::ChannelService(Server& server) : server_(server) {
    on<wire::ChannelData>([](const auto& data, Channel& channel) { channel.receive(data.bytes); });
    on<wire::ChannelCredit>(
        [](const auto& credit, Channel& channel) { channel.receive_credit(credit.bytes); });
    on<wire::ChannelEnd>([](const auto& /*end*/, Channel& channel) { channel.receive_end(); });
    server.handle_later<wire::CloseChannel>([this](wire::CloseChannel request, const Responder& responder) {
        close(request.channel, request.reset, responder);
    });
    server.on_session([this](bool) {
        while (!open_.empty()) {
            close(open_.begin()->first, true, std::nullopt);
        }
    });
}

void ChannelService::open(wire::ChannelId id, const Responder& opener, std::function<void(Channel&)> work) {
    std::erase_if(closed_, [](const auto& running) { return running->channel.has_run(); });
    if (open_.size() + closed_.size() >= wire::max_channels || open_.contains(id)) {
        throw wire::Refusal(wire::Fault::Unavailable,
                            "The screen has " + std::to_string(wire::max_channels) +
                                " connections, terminals and folder calls. Try again when some have ended.");
    }
    auto running = std::make_unique<Running>(id, opener, sending_);
    running->task =
        Task([&channel = running->channel, work = std::move(work)] { channel.run([&] { work(channel); }); });
    open_[id] = std::move(running);
}

void ChannelService::close(wire::ChannelId id, bool reset, const std::optional<Responder>& closer) {
    if (auto node = open_.extract(id)) {
        node.mapped()->channel.close(reset, closer);
        closed_.push_back(std::move(node.mapped()));
    } else if (closer) {
        closer->reply(std::uint64_t{0});
    }
}

}  // namespace screenhost::guest
