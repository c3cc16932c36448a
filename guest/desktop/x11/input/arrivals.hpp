#pragma once

#include <atomic>

#include "guest/core/server.hpp"
#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// Tells the host of each input event that the X server has passed on. It has a connection of its own
/// and never asks the server anything, so a client that grabs the server cannot hold it up.
class ArrivalWatch {
public:
    explicit ArrivalWatch(Server& server);

    [[noreturn]] void run();
    /// How often the pointer has moved. For any thread.
    std::uint64_t motions() const { return motions_; }

private:
    std::optional<Arrival> read(const xcb_generic_event_t& event);

    Server& server_;
    Connection x_;
    std::uint8_t opcode_;
    std::atomic<std::uint64_t> motions_ = 0;
};

}  // namespace screenhost::guest::x11
