#pragma once

#include "guest/core/port.hpp"
#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Reads and writes a virtio-serial port through virtio-win's vioserial driver.
class DevicePort final : public Port {
public:
    /// Waits until the port exists. With no name, standard input and output stand in for the port.
    explicit DevicePort(const wchar_t* name);

    bool await_host() override;
    std::size_t read(std::span<char> into) override;
    bool write(std::string_view bytes) override;

private:
    bool has_host() const;

    Handle device_;
    const Handle read_event_ = new_event();
    const Handle write_event_ = new_event();
    bool first_host_ = true;
};

}  // namespace screenhost::guest
