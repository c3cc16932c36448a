#pragma once

#include "guest/wire/frame.hpp"

// A channel is a stream of bytes in each direction between the host and something in the guest: a TCP
// connection, a command's input or a folder. All channels share the helper daemon's port.
//
// The host chooses a channel's id, and opens it with a request that has a `channel` field. Each side may have
// `channel_window` bytes on their way, and sends more as the other side gives credit. So a channel whose
// reader has stalled never blocks the port. A channel lasts until CloseChannel, or until the session ends.
//
// The host sends ChannelData, ChannelCredit and ChannelEnd as requests with no reply, and the guest as
// events.
namespace screenhost::wire {

using ChannelId = std::uint64_t;

constexpr std::size_t channel_window = 512 << 10;
constexpr std::size_t max_channel_piece = 128 << 10;
/// A reader gives credit once it has taken this many bytes, so that small messages cost no extra frames.
constexpr std::size_t channel_credit_step = 128 << 10;
constexpr std::size_t max_channels = 256;

struct ChannelData {
    static constexpr Tag tag = 30;
    using Reply = Done;
    ChannelId channel = 0;
    /// After decoding, this points into the frame.
    std::string_view bytes;
};

/// Says that the reader has taken this many more bytes. The guest also sends it when it reaches the end.
struct ChannelCredit {
    static constexpr Tag tag = 31;
    using Reply = Done;
    ChannelId channel = 0;
    std::uint32_t bytes = 0;
};

/// Ends the sender's direction. The other direction goes on.
struct ChannelEnd {
    static constexpr Tag tag = 32;
    using Reply = Done;
    ChannelId channel = 0;
};

/// Says that a channel's work has failed. No more bytes pass in either direction.
struct ChannelFailed {
    static constexpr Tag tag = 33;
    ChannelId channel = 0;
    Failure failure;
};

/// Drops the bytes that the guest has not passed on. The reply comes once the channel's work has stopped.
struct CloseChannel {
    static constexpr Tag tag = 34;
    /// The reply is how many of the host's bytes were passed on.
    using Reply = std::uint64_t;
    ChannelId channel = 0;
    /// Resets a TCP connection, which also drops what the guest's kernel has not yet delivered.
    bool reset = false;
};

/// Connects to a TCP port on the guest's loopback address. Fails with NotFound if nothing listens.
struct ConnectPort {
    static constexpr Tag tag = 35;
    using Reply = Done;
    ChannelId channel = 0;
    std::uint16_t port = 0;
};

}  // namespace screenhost::wire
