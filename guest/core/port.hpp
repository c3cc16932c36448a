#pragma once

#include <span>
#include <string_view>

namespace screenhost::guest {

/// The guest's end of a virtio-serial port. One thread may read while another writes.
class Port {
public:
    virtual ~Port() = default;

    /// Blocks until a host holds the other end. False if none ever will again.
    virtual bool await_host() = 0;
    /// Blocks for at least one byte. Zero when the host has gone.
    virtual std::size_t read(std::span<char> into) = 0;
    /// Blocks until all is written. False when the host has gone.
    virtual bool write(std::string_view bytes) = 0;
};

}  // namespace screenhost::guest
