#pragma once

#include "common/system/fd.hpp"
#include "guest/core/port.hpp"

namespace screenhost::guest {

/// The descriptor on which screenhost-desktop inherits its open serial port from the helper daemon.
constexpr int desktop_port_fd = 3;

class SerialPort final : public Port {
public:
    explicit SerialPort(Fd device);

    bool await_host() override;
    std::size_t read(std::span<char> into) override;
    bool write(std::string_view bytes) override;

private:
    bool await(short event) const;

    Fd device_;
};

}  // namespace screenhost::guest
