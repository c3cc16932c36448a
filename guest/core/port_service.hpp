#pragma once

#include <span>

#include "guest/core/channel_service.hpp"

namespace screenhost::guest {

/// A TCP connection within the guest. Each platform implements it. One thread may read while another writes.
class LocalConnection : public Sink {
public:
    /// Blocks until bytes come. Returns zero at the end, and throws if the connection was reset.
    virtual std::size_t read(std::span<char> into) = 0;
    /// Ends the writing direction.
    virtual void finish() = 0;
    /// Makes read() return. With `reset`, the destructor drops unsent bytes and resets the connection.
    virtual void abandon(bool reset) = 0;
};

enum class Loopback { Ipv4, Ipv6 };

/// Returns null if the connection cannot be made.
using Connect = std::unique_ptr<LocalConnection> (*)(Loopback address, std::uint16_t port);

/// Answers ConnectPort.
void answer_port_requests(ChannelService& channels, Connect connect);

}  // namespace screenhost::guest
