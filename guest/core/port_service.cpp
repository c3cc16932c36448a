#include "guest/core/port_service.hpp"

#include <array>

namespace screenhost::guest {
namespace {

void send_to_host(LocalConnection& connection, Channel& channel) {
    // The buffer is left uninitialized, so that a small reply touches only one of its pages.
    const auto piece = std::make_unique_for_overwrite<std::array<char, wire::max_channel_piece>>();
    while (const std::size_t count = connection.read(*piece)) {
        channel.write({piece->data(), count});
    }
    channel.finish();
}

void relay(LocalConnection& connection, Channel& channel) {
    const Task reader([&] {
        try {
            send_to_host(connection, channel);
        } catch (const std::exception& error) {
            channel.fail(error);
        }
    });
    try {
        channel.pour_into(connection);
        connection.finish();
        channel.await_close();
    } catch (const std::exception&) {
        if (channel.is_open()) {
            // The program may have answered and closed early. The host must get that answer before the error.
            reader.join();
            throw;
        }
    }
    connection.abandon(channel.was_reset());
}

}  // namespace

void answer_port_requests(ChannelService& channels, Connect connect) {
    channels.serve<wire::ConnectPort>([connect](const wire::ConnectPort& request, Channel& channel) {
        // Node's servers listen only on ::1 when they are told to use "localhost".
        for (const Loopback address : {Loopback::Ipv4, Loopback::Ipv6}) {
            if (const std::unique_ptr<LocalConnection> connection = connect(address, request.port)) {
                channel.accept(wire::Done{});
                return relay(*connection, channel);
            }
        }
        throw wire::Refusal(wire::Fault::NotFound, "Nothing listens on the port.");
    });
}

}  // namespace screenhost::guest
