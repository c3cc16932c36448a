#pragma once

#include <cstdint>

#include "common/system/duplex.hpp"

namespace screenhost::machine {

/// A stream of bytes to and from something in the guest. It must not outlive its Machine. A failure in the
/// guest is thrown only after the bytes that came before it have been received.
///
/// The destructor closes the channel, and waits briefly for the guest if that may still pass bytes on.
class Channel : public Duplex {
public:
    /// Ends the sending direction, and waits until the guest has passed on all that was sent. What the guest
    /// sends meanwhile is dropped.
    virtual void flush(const Budget& budget) = 0;
    /// Drops all bytes on their way, resets a TCP connection, and makes the other methods throw. Any thread
    /// may call this, and it does not block.
    virtual void abort() = 0;
    /// Closes the channel. Returns how many bytes the guest has passed on, unless it did not say in time.
    virtual std::optional<std::uint64_t> close(const Budget& budget) = 0;
};

}  // namespace screenhost::machine
