#pragma once

#include "guest/core/port_service.hpp"

namespace screenhost::guest {

std::unique_ptr<LocalConnection> connect_to_loopback(Loopback address, std::uint16_t port);

}  // namespace screenhost::guest
