#pragma once

#include <span>
#include <string_view>

namespace screenhost::guest {

/// A Port is the guest's end of a virtio-serial port. One thread may read while another writes.
class Port {
public:
    virtual ~Port() = default;

    /// Blocks until a host is connected to the other end. Returns false if no host can ever connect again.
    virtual bool await_host() = 0;
    /// Blocks until at least one byte has come. Returns zero when the host has gone.
    virtual std::size_t read(std::span<char> into) = 0;
    /// Blocks until all the bytes are written. Returns false when the host has gone.
    virtual bool write(std::string_view bytes) = 0;
};

}  // namespace screenhost::guest
